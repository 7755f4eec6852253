import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { findBrowser } from "../../../../src/effects/targets/web/find-browser.js";
import { Refusal } from "../../../../src/model/errors.js";
import { touchPoint } from "../../../../src/model/screen.js";
import { hasBrowser } from "../../../support/browser.js";
import { serveLab } from "../../../support/site.js";
import { drive, find, servePages, signal, texts, useBrowser, webTarget } from "./harness.js";

const folder = mkdtempSync(join(tmpdir(), "reprise-web-"));
afterAll(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));

const eventually = (read) => expect.poll(read, { timeout: 30_000 });

/** A stand-in for the browser's program that notes the id of the process. */
function watchedBrowser(name) {
  const browserPath = join(folder, name);
  const program = findBrowser(process.env.REPRISE_BROWSER_PATH);
  writeFileSync(browserPath, `#!/bin/sh\necho $$ > "$0.pid"\nexec "${program}" "$@"\n`, { mode: 0o755 });
  const pid = () =>
    existsSync(`${browserPath}.pid`) ? Number(readFileSync(`${browserPath}.pid`, "utf8")) : 0;
  function isRunning() {
    try {
      // An orphan that nothing reaps has ended all the same.
      const stat = `/proc/${pid()}/stat`;
      return (
        pid() > 0 && process.kill(pid(), 0) && !(existsSync(stat) && /\) Z /.test(readFileSync(stat, "utf8")))
      );
    } catch {
      return false;
    }
  }
  return { browserPath, pid, isRunning };
}

describe("before the browser starts", () => {
  it("finds the program that a setting names, and no other", () => {
    expect(findBrowser(process.execPath)).toBe(process.execPath);
    expect(findBrowser(join(folder, "missing"))).toBeUndefined();
    expect(findBrowser(folder)).toBeUndefined();
  });

  it("says how to get a browser", async () => {
    const target = webTarget({ browserPath: join(folder, "missing") });
    await expect(target.observe(0, signal)).rejects.toThrow(/Install one.*REPRISE_BROWSER_PATH/);
    expect(await target.checkHealth(signal)).toMatchObject([{ name: "browser", level: "fail" }]);
  });

  it("refuses a launch without an address, and a blocked host", async () => {
    await expect(webTarget().act({ kind: "launch", name: "any" }, signal)).rejects.toThrow(/open_url/);
    const checkApp = (name) => {
      throw new Refusal(`${name} is blocked`);
    };
    const target = webTarget({ url: "http://127.0.0.1:1/" }, { checkApp });
    await expect(target.act({ kind: "launch", name: "any" }, signal)).rejects.toThrow("127.0.0.1 is blocked");
    await expect(target.act({ kind: "open", url: "http://localhost:1/" }, signal)).rejects.toThrow(
      "localhost is blocked",
    );
    expect(target.status().state).toBe("idle");
  });
});

describe.runIf(hasBrowser())("a page in trouble", () => {
  const web = useBrowser();

  it("ends calls on a frozen page, and recovers", async () => {
    const at = touchPoint(find(await web.visit("frozen.html"), "Freeze"));
    const soon = () => AbortSignal.timeout(200);
    await expect(web.target.act({ kind: "tap", at }, soon())).rejects.toMatchObject({ name: "TimeoutError" });
    await expect(web.target.observe(0, soon())).rejects.toMatchObject({ name: "TimeoutError" });
    await expect(web.look()).rejects.toThrow(/frozen; reset_app or launch_app recovers/);
    expect(web.target.status().state).toBe("lost");
    expect((await web.act({ kind: "launch", name: "" })).title).toBe("Lab");
    expect(web.target.status().state).toBe("connected");
  });

  it("gives up on a server that never answers, and recovers", async () => {
    await expect(web.visit("no-answer")).rejects.toThrow(/server has not answered.*reset_app or launch_app/);
    await expect(web.look(300)).rejects.toThrow(/server has not answered/);
    expect((await web.act({ kind: "reset", name: "" })).title).toBe("Lab");
  });

  it("reports a refused connection, however it was reached", async () => {
    const gone = await serveLab();
    await gone.close();
    await expect(web.open(gone.url)).rejects.toThrow(/ERR_CONNECTION_REFUSED/);
    await expect(web.look()).rejects.toThrow(/could not be loaded/);
    await web.show(`<a href="${gone.url}">Dead</a>`);
    await expect(web.tap("Dead")).rejects.toThrow(/ERR_CONNECTION_REFUSED/);
    expect(texts(await web.act({ kind: "back" }))).toEqual(["Dead"]);
  });

  it("reports a crashed page, and recovers", async () => {
    await expect(web.open("chrome://crash")).rejects.toThrow();
    await eventually(() => web.target.status().state).toBe("lost");
    await expect(web.look()).rejects.toThrow(/crashed/);
    expect((await web.visit("detail.html")).title).toBe("Detail");
  });

  it("reports on the browser and its sandbox", async () => {
    expect(await web.target.checkHealth(signal)).toMatchObject([
      { name: "browser", level: "ok" },
      { name: "sandbox" },
    ]);
  });
});

describe.runIf(hasBrowser() && process.platform !== "win32")("the browser's process", () => {
  it("starts on first use, comes back after a crash, and ends though its page is frozen", async () => {
    const site = await serveLab();
    const { browserPath, pid, isRunning } = watchedBrowser("crashing");
    const web = drive(webTarget({ browserPath }));
    onTestFinished(() => Promise.all([web.target.close(), site.close()]));
    expect([web.target.status().state, pid()]).toEqual(["idle", 0]);
    expect(await web.look()).toMatchObject({ url: "about:blank", elements: [] });

    process.kill(pid(), "SIGKILL");
    await expect(web.look()).rejects.toThrow(/closed or crashed/);
    const at = touchPoint(find(await web.open(`${site.url}frozen.html`), "Freeze"));
    await expect(web.target.act({ kind: "tap", at }, AbortSignal.timeout(200))).rejects.toThrow();
    await web.target.close();
    expect(isRunning()).toBe(false);
  });

  it("ends when closed in the middle of starting", async () => {
    const { browserPath, isRunning } = watchedBrowser("starting");
    const target = webTarget({ browserPath });
    const looking = target.observe(0, signal).catch((error) => error);
    await eventually(isRunning).toBe(true);
    await target.close();
    expect(isRunning()).toBe(false);
    expect(await looking).toBeInstanceOf(Error);
  });

  it("runs from the compiled code, and ends when our process is killed", async () => {
    const site = await serveLab();
    const { browserPath, isRunning } = watchedBrowser("orphaned");
    const spec = {
      type: "web",
      url: site.url,
      headless: true,
      size: { w: 400, h: 400 },
      scale: 1,
      browserPath,
    };
    const script = `import { createWebTarget } from "${new URL("../../../../dist/effects/targets/web/index.js", import.meta.url)}";
      const target = createWebTarget(${JSON.stringify(spec)}, { checkApp() {} });
      console.log((await target.observe(20000, new AbortController().signal)).elements[0].text);`;
    const options = { stdio: ["ignore", "pipe", "inherit"], env: { ...process.env, TMPDIR: folder } };
    const child = spawn(process.execPath, ["--input-type=module", "-e", script], options);
    onTestFinished(() => (child.kill("SIGKILL"), site.close()));
    const [output] = await Promise.race([once(child.stdout, "data"), once(child, "exit")]);
    expect([String(output), isRunning()]).toEqual(["Lab\n", true]);
    child.kill("SIGKILL");
    await eventually(isRunning).toBe(false);
  });

  it("falls back where the system cannot sandbox, and says so", async () => {
    const { browserPath: real } = watchedBrowser("real");
    const browserPath = join(folder, "unsandboxable");
    const script = `case "$*" in *--no-sandbox*) exec "${real}" "$@";; esac\necho "No usable sandbox!" >&2\nexit 1`;
    writeFileSync(browserPath, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    const user = vi.spyOn(process, "getuid").mockReturnValue(1000);
    onTestFinished(() => user.mockRestore());
    const [, sandbox] = await webTarget({ browserPath }).checkHealth(signal);
    expect(sandbox).toMatchObject({ level: "warn", detail: expect.stringMatching(/this system/) });
  });

  it("is only visited when attached: a reset clears one site, and closing disconnects", async () => {
    const { chromium } = await import("playwright-core");
    const site = await servePages();
    const profile = join(folder, "profile");
    const executablePath = findBrowser(process.env.REPRISE_BROWSER_PATH);
    const theirs = await chromium.launchPersistentContext(profile, {
      executablePath,
      args: ["--remote-debugging-port=0"],
    });
    onTestFinished(() => Promise.all([theirs.close(), site.close()]));
    const cdp = `http://127.0.0.1:${readFileSync(join(profile, "DevToolsActivePort"), "utf8").split("\n")[0]}`;
    const counter = `<body><script>document.write("Visit ", (localStorage.visits = Number(localStorage.visits ?? 0) + 1))</script>`;
    const [theirTab] = theirs.pages();
    await theirTab.goto(site.elsewhere(counter));

    const borrower = drive(webTarget({ cdp }));
    expect(borrower.target.device).toBe(cdp);
    expect(texts(await borrower.look())).toEqual(["Visit 1"]);
    await borrower.target.close();

    const web = drive(webTarget({ cdp, url: site.page(counter) }));
    await web.look();
    expect(texts(await web.act({ kind: "launch", name: "" }))).toEqual(["Visit 2"]);
    expect(texts(await web.act({ kind: "reset", name: "" }))).toEqual(["Visit 1"]);
    await web.target.close();
    await theirTab.reload();
    expect(await theirTab.innerText("body")).toBe("Visit 2");
  });
});
