// `observe` against a libatspi walk of the same window, and the size of its reply against a screenshot's.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { median, report, timed } from "./report.js";
import { inFolder, inRepository, reprise, withServer } from "./servers.js";
import { withDisplay, withProcess } from "./skills-windows.js";

const PYTHON = "/usr/bin/python3";
const GTK_APP = inRepository("test/support/gtk-app/app.py");
const ROUNDS = 9;
/** Anthropic's published rule for an image. */
const PIXELS_PER_TOKEN = 750;
/** The o200k tokeniser gave 2.45 to 2.64 on these replies. */
const BYTES_PER_TOKEN = 2.5;

/** A session bus, which starts the accessibility bus when the first app asks for it. */
function withSession(folder, DISPLAY, work) {
  const env = {
    ...{ PATH: process.env.PATH, HOME: folder, XDG_RUNTIME_DIR: folder, LANG: "C.UTF-8", DISPLAY },
    ...{ GSETTINGS_BACKEND: "keyfile", GSK_RENDERER: "cairo", GIO_USE_VFS: "local" },
  };
  const settings = join(folder, ".config/glib-2.0/settings");
  mkdirSync(settings, { recursive: true });
  // Or the calculator would fetch exchange rates.
  writeFileSync(join(settings, "keyfile"), "[org/gnome/calculator]\nrefresh-interval=0\n");
  const bus = spawn("dbus-daemon", ["--session", "--nofork", "--print-address"], {
    env,
    stdio: ["ignore", "pipe", "ignore"],
  });
  return withProcess(bus, once(createInterface(bus.stdout), "line"), ([address]) =>
    work({ ...env, DBUS_SESSION_BUS_ADDRESS: address }),
  );
}

/** Lends `work` the app's pid, once its window's tree holds `control`. */
function withApp({ env, call }, [program, ...args], window, control, work) {
  const app = spawn(program, args, { env, stdio: "ignore" });
  const ready = (async () => {
    for (let tries = 0; tries < 100; tries++) {
      const reply = await call("observe", { window, source: "tree", filter: control }).catch(() => "{}");
      if (JSON.parse(reply).elements?.length > 0) return app.pid;
      await sleep(300);
    }
    assert.fail(`${window} shows no ${control}.`);
  })();
  return withProcess(app, ready, work);
}

/** The two take turns, after a round each that is not counted. */
function race(stage, version, buttons) {
  return withApp(
    stage,
    [PYTHON, GTK_APP, version, "grid", String(buttons)],
    "Grid",
    String(buttons - 1),
    (pid) => {
      const walker = spawn(PYTHON, [inRepository("bench/libatspi-walk.py"), String(pid)], { env: stage.env });
      const lines = createInterface(walker.stdout)[Symbol.asyncIterator]();
      return withProcess(walker, undefined, async () => {
        const [own, other] = [[], []];
        for (let round = 0; round <= ROUNDS; round++) {
          const { value, ms } = await timed(() => stage.call("observe", { window: "Grid" }));
          assert.equal(JSON.parse(value).count, buttons);
          walker.stdin.write("\n");
          const [nodes, walked] = (await lines.next()).value.split(" ").map(Number);
          assert(nodes >= 1000);
          own.push(ms);
          other.push(walked);
        }
        const [ownMs, otherMs] = [own, other].map((times) => median(times.slice(1)));
        return {
          cells: [`GTK ${version}`, `${ownMs.toFixed(0)} ms`, `${otherMs.toFixed(0)} ms`],
          ratio: otherMs / ownMs,
          goal: { least: 5 },
        };
      });
    },
  );
}

function weigh(stage, command, window, control) {
  return withApp(stage, command, window, control, async () => {
    const reply = await stage.call("observe", { window });
    const brief = await stage.call("observe", { window, brief: true });
    const tokensOf = async (values) => {
      const [width, height] = JSON.parse(await stage.call("screenshot", values)).size;
      return Math.round((width * height) / PIXELS_PER_TOKEN);
    };
    const [screen, alone] = [await tokensOf({}), await tokensOf({ window })];
    const row = (name, text, goal) => {
      const own = Math.round(Buffer.byteLength(text) / BYTES_PER_TOKEN);
      return {
        cells: [name, JSON.parse(text).count, own, alone, screen].map(String),
        ratio: own / screen,
        goal,
      };
    };
    return [row(window, reply), row(`${window}, brief`, brief, { most: 0.5 })];
  });
}

async function measure(stage) {
  const sizes = [
    await weigh(stage, ["gnome-calculator"], "Calculator", "mod"),
    await weigh(stage, ["mousepad", "--disable-server"], "Mousepad", "File"),
    await weigh(stage, [PYTHON, GTK_APP, "4", "switches"], "Switches", "Updates"),
  ];
  report(
    "Tokens, against a screenshot",
    ["", "elements", "observe", "of the window", "of the screen"],
    sizes.flat(),
  );
  // In GTK 4 a button's label is a node too.
  const times = [await race(stage, "3", 1000), await race(stage, "4", 500)];
  report("A window of 1,000 nodes, median time", ["", "observe", "libatspi"], times);
}

export default function desktop() {
  const { status } = spawnSync(PYTHON, ["-c", "import gi; gi.require_version('Atspi', '2.0')"]);
  assert.equal(status, 0, "This benchmark needs Debian's python3-gi and gir1.2-atspi-2.0.");
  return inFolder((folder) =>
    withDisplay((display) =>
      withSession(folder, display, (env) =>
        withServer(
          folder,
          [...reprise("desktop"), "--tools", "desktop"],
          (call) => measure({ env, call }),
          env,
        ),
      ),
    ),
  );
}
