import { describe, expect, it } from "vitest";
import { hasBrowser } from "../../../support/browser.js";
import { find, signal, texts, useBrowser } from "./harness.js";

describe.runIf(hasBrowser())("settling", () => {
  const web = useBrowser();

  /** Taps a button that runs `script`, in a page that ran `before` as it loaded. */
  async function tapToRun(script, { before = "", settleMs } = {}) {
    await web.open(
      web.site.page(`<button id="go">Go</button><p id="out"></p><script>
        const say = (text) => (out.textContent = text);
        const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
        go.onclick = async () => { ${script} };
        ${before}</script>`),
      before ? 300 : undefined,
    );
    return web.tap("Go", settleMs);
  }

  it("waits for a short timer and for a request", async () => {
    await web.visit("slow.html");
    expect(texts(await web.tap("Timer"))).toContain("Timer done");
    expect(texts(await web.tap("Fetch"))).toContain("Fetch done");
  });

  it.each([
    [
      "a chain of timers and requests",
      `await sleep(100); await (await fetch("slow-answer")).text(); await sleep(100); say("Done")`,
    ],
    [
      "an XMLHttpRequest",
      `const request = new XMLHttpRequest(); request.onload = () => say("Done"); request.open("GET", "slow-answer"); request.send()`,
    ],
    [
      "a render in a later task",
      `const { port1, port2 } = new MessageChannel(); port1.onmessage = () => say("Done"); port2.postMessage(0)`,
    ],
    ["a render in a later frame", `requestAnimationFrame(() => requestAnimationFrame(() => say("Done")))`],
    [
      "a script loaded on demand",
      `document.head.append(Object.assign(document.createElement("script"), { src: "slow-answer", onload: () => say("Done") }))`,
    ],
    ["a change of route", `onhashchange = () => say("Done"); location.hash = "next"`],
    [
      "an animation run by an interval",
      `let step = 0; const id = setInterval(() => { say(++step < 12 ? step : "Done"); if (step === 12) clearInterval(id); }, 13)`,
    ],
    ["an observer", `new IntersectionObserver(() => say("Done")).observe(go)`],
  ])("waits for %s", async (_what, script) => {
    const screen = await tapToRun(script);
    expect(texts(screen)).toEqual(["Go", "Done"]);
    expect(screen.busy).toBeUndefined();
  });

  it("waits for a navigation that a timer starts", async () => {
    expect((await tapToRun(`await sleep(100); location = "detail.html"`)).title).toBe("Detail");
  });

  it.each([
    ["a long timer", `await sleep(9000); say("Late")`, ""],
    ["a slow interval", `setInterval(() => say("Late"), 9000)`, ""],
    ["polling that changes nothing", `for (;;) await sleep(20)`, ""],
    ["a drawing loop", `(function draw() { requestAnimationFrame(draw); })()`, ""],
    ["a cancelled timer", `clearTimeout(setTimeout(() => {}, 100))`, ""],
    [
      "an endless CSS animation",
      `go.animate({ color: ["red", "blue"] }, { duration: 500, iterations: Infinity })`,
      "",
    ],
    ["a request from before the action", "", `fetch("no-answer")`],
    ["a spinner from before the action", "", `setInterval(() => (out.title = Math.random()), 10)`],
    [
      "polling from before the action",
      "",
      `(async () => { for (;;) { await (await fetch("lab.css")).text(); out.title = Math.random(); await sleep(30); } })()`,
    ],
  ])("does not wait for %s", async (_what, script, before) => {
    const screen = await tapToRun(script, { before, settleMs: 4000 });
    expect(texts(screen)).toEqual(["Go"]);
    expect(screen.busy).toBeUndefined();
  });

  it("reads what fades and slides in where it comes to rest", async () => {
    const screen = await tapToRun(`say("Arrived"); out.style = "position: fixed; left: 40px";
      out.animate({ opacity: [0, 1], translate: ["900px", "0px"] }, 60000)`);
    expect(find(screen, "Arrived").box.x).toBe(40);
  });

  it("follows smooth scrolling to its end", async () => {
    const screen = await tapToRun(
      `say("Bottom"); out.style.marginTop = "3000px"; out.scrollIntoView({ behavior: "smooth" })`,
    );
    expect(texts(screen)).toEqual(["Bottom"]);
  });

  it("gives up on a spinner, and says why", async () => {
    await web.visit("");
    await web.tap("Spinner", 300);
    await expect.poll(async () => (await web.look(300)).title, { timeout: 20_000 }).toBe("Spinner");
    const screen = await web.look(300);
    expect(texts(screen)).toContain("Loading");
    expect(screen.busy).toBeDefined();
  });

  it("says that a page is loading, and pictures it, before it has drawn anything", async () => {
    expect((await web.visit("endless-answer", 300)).busy).toBe("the page is still loading");
    expect((await (await web.target.capture(signal)).encode()).format).toBe("jpeg");
    expect(web.target.status().state).toBe("connected");
  });

  it("says that a request is still open", async () => {
    expect((await tapToRun(`fetch("no-answer")`, { settleMs: 200 })).busy).toBe("a request is still open");
  });

  it("shows the old page, and takes no tap, while the next is awaited", async () => {
    const screen = await tapToRun(`location = "no-answer"`, { settleMs: 700 });
    expect(screen).toMatchObject({ busy: "the page is still loading", elements: [{ text: "Go" }] });
    await expect(web.tap("Go")).rejects.toMatchObject({ name: "Refusal" });
    expect((await web.act({ kind: "back" })).busy).toBeUndefined();
  });
});
