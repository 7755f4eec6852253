import { describe, expect, it } from "vitest";
import { hasBrowser } from "../../../support/browser.js";
import { find, signal, texts, useBrowser } from "./harness.js";

const refusal = (message) => ({ name: "Refusal", message: expect.stringMatching(message) });

describe.runIf(hasBrowser())("actions", () => {
  const web = useBrowser();
  const send = (action) => web.target.act(action, signal);

  it("goes back through history, but never to the blank page", async () => {
    await web.look();
    await web.tap("Detail");
    expect((await web.act({ kind: "back" })).title).toBe("Lab");
    expect((await web.act({ kind: "back" })).title).toBe("Lab");
    await web.show(`<button onclick="history.pushState(0, '', '#next'); this.textContent = 'Next'">First</button>
      <script>onpopstate = () => (document.body.textContent = "Returned")</script>`);
    await web.tap("First");
    expect(texts(await web.act({ kind: "back" }))).toEqual(["Returned"]);
  });

  it("taps with real mouse events", async () => {
    await web.show(`<button id="go">Go</button><script>
      for (const type of ["mousemove", "mousedown", "mouseup", "click"])
        go.addEventListener(type, (event) => (document.title += event.isTrusted ? " " + type : ""), { once: true });
      </script>`);
    expect((await web.tap("Go")).title).toBe("mousemove mousedown mouseup click");
    await expect(send({ kind: "tap", at: { x: 800, y: 10 } })).rejects.toMatchObject(refusal(/outside/));
  });

  it("types any text exactly, with Tab and Return", async () => {
    const name = "Zoë 東京 👍 👨‍👩‍👧 a@b.test ~!\"'\\";
    await web.visit("form.html");
    await web.tap("Name");
    expect(await send({ kind: "type", text: name })).toEqual({});
    expect(await send({ kind: "type", text: "\thunter2\t42\n" })).toEqual({ secure: true });
    const values = Object.fromEntries(new URL((await web.look()).url).searchParams);
    expect(values).toEqual({ name, password: "hunter2", code: "42" });
  });

  it("types a long text, and sends key events", async () => {
    await web.show(
      `<textarea autofocus aria-label="Body" onkeyup="document.title = event.code + ' ' + event.keyCode"></textarea>`,
    );
    const text = `${"Long. ".repeat(200)}\nEnd`;
    const screen = await web.type(text);
    expect([find(screen, "Body").value, screen.title]).toEqual([text, "KeyD 68"]);
  });

  it("shows what a field made of the text", async () => {
    await web.visit("short-field.html");
    await web.tap("Short");
    const screen = await web.type("abcdef\t5551234567");
    expect([find(screen, "Short").value, find(screen, "Phone").value]).toEqual(["abc", "(555) 123-4567"]);
  });

  it("refuses to type without a field, and stops when the focus leaves it", async () => {
    await web.show(
      `<input aria-label="Code" oninput="pay.focus()"><button id="pay" onclick="document.title = 'Paid'">Pay</button>`,
    );
    await expect(web.type("marker")).rejects.toMatchObject(refusal(/^Nothing that takes text/));
    await web.tap("Code");
    const error = await web.type("1 marker").catch((thrown) => thrown);
    expect(error).toMatchObject({ name: "Error", message: expect.stringMatching(/^Only part/) });
    expect(error.message).not.toContain("marker");
    expect((await web.look()).title).toBeUndefined();
  });

  it("presses keys and shortcuts, and lets the modifiers go", async () => {
    await web.show(`<input autofocus aria-label="Text" value="old"><input type="password" aria-label="Secret"><script>
      const down = new Set();
      onkeydown = (event) => down.add(event.code);
      onkeyup = (event) => { down.delete(event.code); document.title = "Down: " + down.size; };</script>`);
    await web.key("a", "command");
    await web.key("n", "shift");
    await web.key("x");
    await web.key("left");
    const screen = await web.key("space");
    expect([find(screen, "Text").value, screen.title]).toEqual(["N x", "Down: 0"]);
    await web.key("tab");
    expect(await send({ kind: "key", key: "7", modifiers: [] })).toEqual({ secure: true });
    await expect(web.key("constructor")).rejects.toMatchObject(refusal(/not a key/));
  });

  it("swipes what is under the finger by the finger's distance", async () => {
    const column = (name) => `<div style="float: left; width: 300px; height: 400px; overflow: auto">
      <button style="margin: 300px 0 900px">${name}</button></div>`;
    const before = await web.show(column("Left") + column("Right"));
    const after = await web.act({
      kind: "swipe",
      from: { x: 400, y: 350 },
      to: { x: 400, y: 230 },
      durationMs: 300,
    });
    const moved = (text) => find(after, text).box.y - find(before, text).box.y;
    expect([moved("Left"), moved("Right")]).toEqual([0, -120]);
    expect(after.more).toEqual(["above", "below"]);
  });

  it("scrolls straight to a label, preferring an exact one", async () => {
    expect(texts(await web.visit("long-list.html"))).not.toContain("Row 40");
    const { box } = find(await web.scroll("up", "row 40"), "Row 40");
    expect(Math.abs(box.y + box.h / 2 - 300)).toBeLessThan(3);
    expect(texts(await web.tap("Row 40"))).toContain("Opened row 40");
    await web.show(
      `<style>p { margin: 900px 0 }</style><p>Contacts</p><p>Turn on now</p><p>On</p><p>12 min</p>`,
    );
    expect(texts(await web.scroll("up", "On"))).toEqual(["On"]);
    expect(texts(await web.scroll("up", "min"))).toEqual(["12 min"]);
  });

  it("otherwise scrolls the main area by most of a page", async () => {
    const before =
      await web.show(`<div style="position: fixed; inset: 0 700px 0 0; overflow: auto"><p style="height: 2000px">Side</p></div>
      <div style="position: fixed; inset: 0 0 0 100px; overflow: auto"><p style="margin: 500px 0 2000px">Main</p></div>`);
    const after = await web.scroll("up", "Nowhere");
    expect(find(before, "Main").box.y - find(after, "Main").box.y).toBe(420);
    expect(find(after, "Side")).toEqual(find(before, "Side"));
  });

  it("keeps cookies and storage at a launch, and forgets them at a reset", async () => {
    const page = web.site
      .page(`<body><script>document.write("Kept:", document.cookie, localStorage.note ?? "");
      document.cookie = "a=1"; localStorage.note = "!";</script>`);
    await web.open(page);
    expect((await web.act({ kind: "launch", name: "any" })).title).toBe("Lab");
    expect(texts(await web.open(page))).toEqual(["Kept:a=1!"]);
    expect((await web.act({ kind: "reset", name: "any" })).title).toBe("Lab");
    expect(texts(await web.open(page))).toEqual(["Kept:"]);
  });

  it("has no home screen", async () => {
    await expect(send({ kind: "home" })).rejects.toMatchObject(refusal(/no home screen/));
  });
});
