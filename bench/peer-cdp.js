// The floor under any tool: Chromium's protocol over a pipe, with no library, no MCP and no journal.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { CHROMIUM_FLAGS } from "../dist/effects/targets/web/flags.js";

/** Runs in the page: each element in view that has text of its own or is a control, with a hit test. */
function readVisible() {
  const found = [];
  for (const element of globalThis.document.body.querySelectorAll("*")) {
    const hasText = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    if (!hasText && !element.matches("a, button, input, select, textarea")) continue;
    const { x, y, width, height } = element.getBoundingClientRect();
    const hit = globalThis.document.elementFromPoint(x + width / 2, y + height / 2);
    const box = [x, y, width, height];
    if (hit && width > 0) found.push([element.localName, element.innerText, box, element.contains(hit)]);
  }
  return JSON.stringify(found);
}

function middleOf(selector) {
  const { x, y, width, height } = globalThis.document.querySelector(selector).getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2 };
}

function protocolOf({ stdio: [, , , commands, answers] }) {
  const waiting = new Map();
  let [ids, rest] = [0, ""];
  answers.setEncoding("utf8").on("data", (chunk) => {
    const messages = (rest + chunk).split("\0");
    rest = messages.pop();
    for (const message of messages.map((text) => JSON.parse(text))) waiting.get(message.id)?.(message);
  });
  return async (method, params, sessionId) => {
    commands.write(`${JSON.stringify({ id: ++ids, method, params, sessionId })}\0`);
    const { result, error } = await new Promise((resolve) => waiting.set(ids, resolve));
    if (error) throw new Error(`${method} failed: ${error.message}`);
    return result;
  };
}

/** Lends `work` a page that is open at `url`. */
export async function withRawPage({ program, folder, url, size }, work) {
  const flags = [
    ...["--headless", "--remote-debugging-pipe", "--no-first-run", `--user-data-dir=${folder}`],
    ...["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", ...CHROMIUM_FLAGS],
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ];
  const browser = spawn(program, [...flags, "--no-startup-window"], {
    stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
  });
  const ended = once(browser, "exit");
  const toBrowser = protocolOf(browser);
  try {
    const { targetId } = await toBrowser("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await toBrowser("Target.attachToTarget", { targetId, flatten: true });
    const send = (method, params) => toBrowser(method, params, sessionId);
    const run = async (script, value) => {
      const expression = `(${script})(${JSON.stringify(value)})`;
      const options = { expression, returnByValue: true, awaitPromise: true };
      return (await send("Runtime.evaluate", options)).result.value;
    };
    const click = async (selector) => {
      const at = await run(middleOf, selector);
      const press = { ...at, button: "left", clickCount: 1 };
      await Promise.all([
        send("Input.dispatchMouseEvent", { type: "mouseMoved", ...at }),
        send("Input.dispatchMouseEvent", { type: "mousePressed", ...press }),
        send("Input.dispatchMouseEvent", { type: "mouseReleased", ...press }),
      ]);
    };
    await send("Emulation.setDeviceMetricsOverride", { ...size, deviceScaleFactor: 1, mobile: false });
    await send("Page.navigate", { url });
    while ((await run(() => globalThis.document.readyState)) !== "complete") await sleep(10);
    return await work({
      click,
      read: () => run(readVisible),
      letTasksRun: () => run(() => globalThis.scheduler.postTask(() => 0, { priority: "background" })),
      picture: () => send("Page.captureScreenshot", { format: "jpeg", quality: 80, optimizeForSpeed: true }),
      async enter(text) {
        await send("Input.insertText", { text });
        await send("Input.dispatchKeyEvent", { type: "keyDown", text: "\r", windowsVirtualKeyCode: 13 });
      },
    });
  } finally {
    // It ends when its pipe closes.
    browser.stdio[3].end();
    await ended;
  }
}
