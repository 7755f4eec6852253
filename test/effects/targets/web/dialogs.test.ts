import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { touchPoint } from "../../../../src/model/screen.js";
import { hasBrowser } from "../../../support/browser.js";
import { covers, find, lines, signal, texts, useBrowser } from "./harness.js";

describe.runIf(hasBrowser())("what the browser draws outside the page", () => {
  const web = useBrowser({ scale: 2 });

  async function pixelAt({ x, y }) {
    const { bytes } = await (await web.target.capture(signal)).encode();
    expect(await sharp(bytes).metadata()).toMatchObject({ format: "jpeg", width: 1600, height: 1200 });
    return [
      ...(await sharp(bytes)
        .extract({ left: x * 2, top: y * 2, width: 1, height: 1 })
        .raw()
        .toBuffer()),
    ];
  }

  async function ask(call) {
    await web.show(`<button onclick="out.textContent = 'Got ' + ${call}">Ask</button><p id="out"></p>`);
    return web.tap("Ask");
  }

  describe("native dialogs", () => {
    it("shows an alert that opens during load", async () => {
      const screen = await web.visit("alert-on-load.html");
      expect(screen).toMatchObject({ app: "127.0.0.1", dialog: "Welcome" });
      expect(lines(screen)).toEqual(["text Welcome", "button OK"]);
      expect(texts(await web.tap("OK"))).toContain("After alert");
    });

    it("answers a confirm by tap and by key", async () => {
      const screen = await ask("confirm('Delete it?')");
      expect(covers(screen)).toEqual({ Ask: 'the dialog "Delete it?"' });
      expect(texts(await web.tap("Cancel"))).toContain("Got false");
      await web.tap("Ask");
      expect(texts(await web.key("return"))).toContain("Got true");
      await web.tap("Ask");
      expect(texts(await web.key("escape"))).toContain("Got false");
    });

    it("types into a prompt", async () => {
      expect(find(await ask("prompt('Name?', 'Bob')"), "Answer").value).toBe("Bob");
      await web.type("Zoës");
      expect(find(await web.key("delete"), "Answer").value).toBe("Zoë");
      expect(texts(await web.tap("OK"))).toContain("Got Zoë");
    });

    it("keeps the answer to a prompt for a password to itself", async () => {
      await ask("prompt('Your password?').length");
      expect(await web.target.act({ kind: "type", text: "hunter2" }, signal)).toEqual({ secure: true });
      expect(JSON.stringify(await web.look())).not.toContain("hunter2");
      expect(texts(await web.type("\n"))).toContain("Got 7");
    });

    it("takes no input that was planned before the dialog was seen", async () => {
      const at = touchPoint(find(await web.show(`<button onclick="confirm('Pay?')">Ask</button>`), "Ask"));
      await web.target.act({ kind: "tap", at }, signal);
      await expect(web.key("return")).rejects.toMatchObject({ name: "Refusal" });
      expect((await web.look()).dialog).toBe("Pay?");
    });

    it("paints the dialog into the picture", async () => {
      const { box } = find(await ask("alert('<b> & more')"), "<b> & more");
      expect(Math.min(...(await pixelAt({ x: box.x - 6, y: box.y })))).toBeGreaterThan(240);
      expect(Math.max(...(await pixelAt({ x: 700, y: 500 })))).toBeLessThan(180);
    });

    it("asks before leaving a page that wants it", async () => {
      await web.show(
        `<a href="detail.html">Leave</a><script>onbeforeunload = (event) => event.preventDefault()</script>`,
      );
      expect((await web.tap("Leave")).dialog).toMatch(/^Leave this page/);
      const stayed = await web.tap("Cancel");
      expect([texts(stayed), stayed.busy]).toEqual([["Leave"], undefined]);
      await web.tap("Leave");
      expect((await web.tap("OK")).title).toBe("Detail");
    });
  });

  describe("a select", () => {
    const options = Array.from({ length: 30 }, (_, index) => `<option>Size ${index + 1}`).join("");
    const select = `<label>Size <select oninput="out.append('input ')" onchange="out.append('change')">${options}</select></label>`;

    it("shows its options over the page, and fires input and change", async () => {
      await web.show(`${select}<br><button style="margin-left: 40px">Pay</button><p id="out"></p>`);
      const open = await web.tap("Size");
      expect(find(open, "Size 1")).toMatchObject({ role: "option", state: ["selected"] });
      expect(covers(open)).toEqual({ Pay: 'the list "Size"' });
      const { box } = find(open, "Size 1");
      const [red, , blue] = await pixelAt({ x: box.x + 4, y: box.y + 8 });
      expect(blue - red).toBeGreaterThan(20);
      expect(texts(open)).not.toContain("Size 25");
      await web.scroll("up", "Size 25");
      const chosen = await web.tap("Size 25");
      expect(texts(chosen)).toEqual(["Size", "Pay", "input change"]);
      expect(find(chosen, "Size").value).toBe("Size 25");
    });

    it("works in a modal dialog, and closes with Escape", async () => {
      await web.show(`<dialog id="box">${select}<p id="out"></p></dialog><script>box.showModal()</script>`);
      await web.tap("Size");
      expect(texts(await web.key("escape"))).toEqual(["Size"]);
      await web.tap("Size");
      expect(find(await web.tap("Size 3"), "Size").value).toBe("Size 3");
    });
  });

  describe("tabs", () => {
    it("follows a new tab, and goes back to its opener", async () => {
      await web.show(`<title>Opener</title><a href="detail.html" target="_blank">New</a>`);
      expect((await web.tap("New")).title).toBe("Detail");
      expect((await web.act({ kind: "back" })).title).toBe("Opener");
    });

    it("follows a popup that alerts as it loads, and returns when it closes", async () => {
      const popup = web.site.page(
        `<script>alert("Hello")</script><button onclick="window.close()">Done</button>`,
      );
      await web.show(
        `<title>Opener</title><button onclick="window.open('${popup}', '', 'width=400,height=300')">Pop</button>`,
      );
      expect((await web.tap("Pop")).dialog).toBe("Hello");
      await web.tap("OK");
      expect((await web.tap("Done")).title).toBe("Opener");
    });

    it("is not held by file choosers and downloads", async () => {
      const file = web.site.page("data", { "content-disposition": "attachment" });
      await web.show(
        `<input type="file" aria-label="Upload"><a href="${file}">Save</a> <a href="${file}" target="_blank">Aside</a>`,
      );
      for (const label of ["Upload", "Save", "Aside"]) {
        const screen = await web.tap(label);
        expect([texts(screen), screen.busy]).toEqual([["Upload", "Save", "Aside"], undefined]);
      }
    });
  });
});
