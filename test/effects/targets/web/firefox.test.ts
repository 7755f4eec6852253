import { expect, onTestFinished, test } from "vitest";
import { findFirefox } from "../../../../src/effects/targets/web/find-browser.js";
import { touchPoint } from "../../../../src/model/screen.js";
import { hasProgram } from "../../../support/needs.js";
import { workspace } from "../../../support/workspace.js";
import { drive, find, PATIENT_MS, servePages, signal, texts, webTarget } from "./harness.js";

const hasFirefox = hasProgram(findFirefox(), "Install Firefox: apt install firefox-esr.");

test.skipIf(!hasFirefox)(
  "Firefox is read, worked and heard like Chromium",
  async () => {
    const site = await servePages();
    const next = site.page(`<h1>Next</h1><script>fetch("/gone"); throw new Error("boom")</script>`);
    const url = site.page(`<input type="email" aria-label="Mail" value="old"><div id="host"></div>
    <iframe src="${site.page("<p>Framed</p>")}"></iframe>
    <button onclick="setTimeout(() => (this.textContent = confirm('Sure?')), 150)">Ask</button>
    <p draggable="true" ondragstart="event.dataTransfer.setData('text', 'Dropped')">Card</p>
    <p ondragover="event.preventDefault()" ondrop="this.textContent = event.dataTransfer.getData('text')">Bin</p>
    <a href="${next}">Go</a><script>host.attachShadow({ mode: "closed" }).innerHTML = "Closed"</script>`);
    const web = drive(webTarget({ engine: "firefox", browserPath: undefined, url }));
    onTestFinished(() => web.target.close().then(site.close));

    const first = await web.look();
    expect(texts(first).sort()).toEqual(["Ask", "Bin", "Card", "Closed", "Framed", "Go", "Mail"]);
    await web.act({ kind: "type", text: "a@b", into: { selector: "Mail", need: "fill" } });
    expect(find(await web.type(".Zé"), "Mail").value).toBe("a@b.Zé");
    expect((await web.tap("Ask")).dialog).toBe("Sure?");
    expect(texts(await web.tap("OK"))).toContain("true");
    const [from, to] = ["Card", "Bin"].map((text) => touchPoint(find(first, text)));
    expect(
      texts(await web.act({ kind: "drag", from, to, durationMs: 0, onto: { selector: "Bin" } })),
    ).toContain("Dropped");
    await web.tap("Go");
    expect(await web.target.textOf("role=heading", PATIENT_MS, signal)).toBe("Next");
    const faults = async () => (await web.target.pageFaults(signal)).map(({ text }) => text).sort();
    await expect.poll(faults, { timeout: PATIENT_MS }).toEqual([`404 GET ${site.url}gone`, "Error: boom"]);

    await expect(web.act({ kind: "pinch", at: from, scale: 2, durationMs: 1 })).rejects.toThrow(
      "Only Chromium",
    );
    await web.target.confine({ origin: site.url, posts: "queries" });
    await expect(web.act({ kind: "tap", at: from })).rejects.toThrow("Exploring needs Chromium");
  },
  120_000,
);

test("a browser that is missing is refused, and no other stands in", async () => {
  const look = (spec) => drive(webTarget({ browserPath: "/nowhere/browser", ...spec })).look();
  await expect(look({ engine: "firefox" })).rejects.toThrow(
    /no Firefox at \/nowhere\/browser.*apt install firefox-esr/,
  );
  await expect(look({ engine: "webkit" })).rejects.toThrow("playwright-core install --with-deps webkit");
  await expect(look({ engine: "firefox", cdp: "http://127.0.0.1:1" })).rejects.toThrow(
    "Only Chromium can be attached",
  );
});

test("the setting chooses the engine, and exploring is refused before it starts", async () => {
  const space = workspace({ REPRISE_BROWSER_ENGINE: "webkit" });
  const { code, stdout, stderr } = await space.reprise(
    "explore",
    "Shop",
    "--target",
    "web:http://127.0.0.1:1/",
  );
  expect([code === 0, stdout + stderr]).toEqual([
    false,
    expect.stringContaining("Exploring needs Chromium: in webkit"),
  ]);
});
