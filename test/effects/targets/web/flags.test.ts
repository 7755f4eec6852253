import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { once } from "node:events";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { findBrowser } from "../../../../src/effects/targets/web/find-browser.js";
import { hasBrowser } from "../../../support/browser.js";
import { drive, servePages, webTarget } from "./harness.js";

/** Notes what is asked of it, and passes nothing on. */
async function refusingProxy() {
  const asked = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.writeHead(403).end();
  });
  server.on("connect", (request, socket) => {
    asked.push(request.url);
    socket.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { asked, address: `127.0.0.1:${server.address().port}` };
}

describe.runIf(hasBrowser() && process.platform !== "win32")("Chromium's flags", () => {
  it("keep it from asking for anything but pages, and undo none of Playwright's", async () => {
    const [proxy, site] = await Promise.all([refusingProxy(), servePages()]);
    const folder = mkdtempSync(join(tmpdir(), "reprise-flags-"));
    const browserPath = join(folder, "browser");
    const program = findBrowser(process.env.REPRISE_BROWSER_PATH);
    const script = `printf '%s\\n' "$@" > "$0.flags"\nexec "${program}" --proxy-server=${proxy.address} "$@"`;
    writeFileSync(browserPath, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    const web = drive(webTarget({ browserPath }));
    onTestFinished(async () => {
      await Promise.all([web.target.close(), site.close()]);
      rmSync(folder, { recursive: true });
    });

    await web.open(
      site.page(`<form><input name="email" placeholder="Email"><input name="address"><input type="password"></form>
        <button onclick="fetch('http://page.test/own').catch(() => {})">Ask</button>`),
    );
    await web.tap("Email");
    await web.type("ada@example.test");
    await web.tap("Ask");
    expect([...new Set(proxy.asked)]).toEqual(["http://page.test/own"]);

    const [theirs, ours] = readFileSync(`${browserPath}.flags`, "utf8")
      .match(/(?<=^--disable-features=).*/gm)
      .map((list) => list.split(","));
    expect(ours).toEqual(expect.arrayContaining(theirs));
  });
});
