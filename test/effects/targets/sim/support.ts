import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { createSimTarget } from "../../../../src/effects/targets/sim/index.js";
import { touchPoint } from "../../../../src/model/screen.js";

export const lab = fileURLToPath(new URL("../../../fixtures/lab/APP.md", import.meta.url));
export const { signal } = new AbortController();

/** A folder that holds these files until the test ends. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), "reprise-sim-"));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  }
  return folder;
}

/** An APP.md whose root screen, "main", starts with these lines. */
export function appText(name, ...lines) {
  return [`---\napp: ${name}\n---\n## Simulator\n- root: main\n## Simulator Screen main`, ...lines].join(
    "\n",
  );
}

/** Drives a simulated phone through the port alone, by labels. */
export function startPhone(spec = {}, host = {}) {
  const folder = host.folder ?? scratch();
  const target = createSimTarget(
    { type: "sim", ...spec },
    { folder, mask: (text) => text, checkApp() {}, ...host },
  );
  const act = (action) => target.act(action, signal);
  const look = (settleMs = 0) => target.observe(settleMs, signal);

  async function find(text) {
    const { elements } = await look();
    const found = elements.findLast((element) => element.text === text);
    if (!found) throw new Error(`No "${text}" among ${elements.map((element) => element.text).join(", ")}`);
    return found;
  }

  return {
    target,
    folder,
    act,
    look,
    find,
    title: async () => (await look()).title,
    texts: async (settleMs = 0) => (await look(settleMs)).elements.map(({ text }) => text),
    picture: async () => (await (await target.capture(signal)).encode()).bytes,
    launch: (name) => act({ kind: "launch", name }),
    type: (text) => act({ kind: "type", text }),
    key: (key, ...modifiers) => act({ kind: "key", key, modifiers }),
    scroll: (direction) => act({ kind: "scroll", direction, toward: "" }),
    swipe: (from, dx, dy) =>
      act({ kind: "swipe", from, to: { x: from.x + dx, y: from.y + dy }, durationMs: 300 }),
    async tap(...labels) {
      for (const label of labels) await act({ kind: "tap", at: touchPoint(await find(label)) });
    },
  };
}

export async function openLab(...labels) {
  const phone = startPhone({ apps: lab });
  await phone.launch("Lab");
  await phone.tap(...labels);
  return phone;
}

export async function openApp(...lines) {
  const phone = startPhone({ apps: scratch({ "APP.md": appText("Demo", ...lines) }) });
  await phone.launch("Demo");
  return phone;
}
