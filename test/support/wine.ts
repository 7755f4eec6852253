import { once } from "node:events";
import {
  appendFileSync,
  closeSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  openSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { homedir, userInfo } from "node:os";
import { join } from "node:path";
import { startDisplay } from "./display.js";
import { hasProgram } from "./needs.js";
import { bin } from "./workspace.js";

const { REPRISE_WINE_CACHE, XDG_CACHE_HOME } = process.env;
const cache = REPRISE_WINE_CACHE || join(XDG_CACHE_HOME || join(homedir(), ".cache"), "reprise-wine");
const WINE = "/usr/lib/wine/wine64";
const WINESERVER = "/usr/lib/wine/wineserver64";
const SETTINGS = {
  // With no window manager, Wine must not wait for one.
  drawn: '\n[Software\\\\Wine\\\\X11 Driver]\n"Managed"="N"\n',
  unseen: '\n[Software\\\\Wine\\\\Drivers]\n"Graphics"="null"\n',
};

export function hasWine() {
  return hasProgram(
    existsSync(WINE) && existsSync(join(cache, "prefix")),
    "On Debian, scripts/setup-wine installs Wine and the Windows build of Node.",
  );
}

const windowsPath = (path) => `Z:${path.replaceAll("/", "\\")}`;

/**
 * A Windows desktop of its own, in a prefix that shares only its programs with others. One that is `drawn` is on Xvfb,
 * whose late echoes can move the focus or the pointer and lift a key. One that is `unseen` has neither pixels nor echoes.
 */
export async function startWine(screen: keyof typeof SETTINGS) {
  const display = await startDisplay({ windowManager: false });
  const prefix = join(display.home, "prefix");
  for (const folder of ["dosdevices", `drive_c/users/${userInfo().username}/Temp`])
    mkdirSync(join(prefix, folder), { recursive: true });
  for (const name of ["system.reg", "user.reg", "userdef.reg"])
    copyFileSync(join(cache, "prefix", name), join(prefix, name));
  appendFileSync(join(prefix, "user.reg"), SETTINGS[screen]);
  writeFileSync(join(prefix, ".update-timestamp"), "disable\n");
  symlinkSync(join(cache, "prefix/drive_c/windows"), join(prefix, "drive_c/windows"));
  symlinkSync("../drive_c", join(prefix, "dosdevices/c:"));
  symlinkSync("/", join(prefix, "dosdevices/z:"));
  const env = {
    ...{ WINEPREFIX: prefix, WINESERVER, WINEDEBUG: "-all", TMPDIR: display.home },
    // No offer to download Mono or Gecko, and no debugger's dialog after a crash.
    WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe,winedbg.exe=",
    REPRISE_TEST_COMMAND: windowsPath(bin),
    NODE_PATH: windowsPath(join(cache, "node_modules")),
  };
  const server = display.run(WINESERVER, ["--foreground", "--persistent"], { env });
  let runs = 0;

  return {
    /** Runs a script in the Windows build of Node, which cannot write to a Unix pipe. */
    async node(script) {
      const log = join(display.home, `output-${runs++}`);
      const file = openSync(log, "a");
      const options = { env, stdio: ["ignore", file, file] };
      const [code] = await once(
        display.run(WINE, [join(cache, "node.exe"), windowsPath(script)], options),
        "exit",
      );
      closeSync(file);
      return { code, output: readFileSync(log, "utf8") };
    },
    async close() {
      // Wine's processes leave their group, so only its server can end them all.
      await once(display.run(WINESERVER, ["--kill"], { env }), "exit");
      await server.stop();
      await display.close();
    },
  };
}
