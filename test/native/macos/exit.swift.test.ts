import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "./scratch.js";
import { memoryLibrary } from "./support.js";

const built = (name: string) => new URL(`../../../dist/native/macos/${name}.js`, import.meta.url).href;

test("an exit in the middle of everything lifts the button, ends the video and gives the clipboard back", () => {
  const video = join(scratchFolder(), "a.mov");
  const script = `
    import { z } from "zod";
    import { openMacDesktop } from "${built("index")}";
    import { loadLibrary } from "${built("library")}";
    const [library, video] = process.argv.slice(1);
    const controls = await loadLibrary(library, "reprise_control");
    const control = (op, values) => controls.callNow({ op, ...values }, z.unknown()).value;
    control("set", { realTime: true, copied: [[["public.utf8-plain-text", "mine"]]] });

    const desktop = await openMacDesktop({ library });
    await desktop.lendClipboard("ours");
    await desktop.film({ window: { id: 1, pid: 1 } }, video);
    await desktop.listen(() => {});
    const hold = [{ type: "down", button: "left", at: { x: 1, y: 1 } }, { type: "wait", ms: 600000 }];
    desktop.post(hold, undefined, new AbortController().signal);
    while (control("events").length === 0) await new Promise((done) => setTimeout(done, 5));

    process.on("exit", () => console.log(JSON.stringify([control("events"), control("clipboard")])));
    process.exit(0);`;
  const args = ["--input-type=module", "--eval", script, memoryLibrary, video];
  // Being JSON also shows that the library wrote nothing to stdout.
  const output = execFileSync(process.execPath, args, { encoding: "utf8", timeout: 120_000 });
  expect(JSON.parse(output)).toMatchObject([[{ type: "up" }], [[["public.utf8-plain-text", "mine"]]]]);
  expect(existsSync(video)).toBe(true);
});
