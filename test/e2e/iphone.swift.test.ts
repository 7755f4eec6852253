import { createHash } from "node:crypto";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test } from "vitest";
import { createSimTarget } from "../../src/effects/targets/sim/index.js";
import { JournalReader } from "../../src/journal/reader.js";
import { replay } from "../../src/runtime/replay.js";
import { memoryLibrary, memoryMac, plainBitmap } from "../native/macos/support.js";
import { createPhoneInput } from "../support/phone-window/phone-input.js";
import { sessionIn } from "../support/session.js";
import { elementIn, workspace } from "../support/workspace.js";

const never = new AbortController().signal;
const [PHONE, TERMINAL] = [42, 9];
const bounds = { x: -1200, y: 50, w: 390, h: 844 };
const menuActions = { "Home Screen": "home", "App Switcher": "app_switcher", Spotlight: "spotlight" };
const hoverButtons = [{ role: "AXButton", subrole: "AXCloseButton", label: "Close" }];

function mirroring(overlay = [], rest = {}) {
  const children = [{ role: "AXGroup", children: [...hoverButtons, ...overlay] }];
  const menus = [{ title: "View", items: Object.keys(menuActions).map((title) => ({ title })) }];
  const mainWindow = { title: "iPhone Mirroring", bounds, children };
  return [{ pid: PHONE, appId: "com.apple.ScreenContinuity", mainWindow, menus, ...rest }, { pid: TERMINAL }];
}

/** The simulated phone as a Retina picture in iPhone Mirroring, behind the built Swift library. */
async function iphone({
  world = {},
  variables = {},
  layout = "US",
  apps = undefined,
  onPress = () => {},
  onKey = () => {},
} = {}) {
  const space = workspace({
    REPRISE_NATIVE_LIBRARY: memoryLibrary,
    REPRISE_RESUME_FROM_PAUSED_US: "100000",
    ...variables,
  });
  const mac = await memoryMac({
    displays: [
      { x: 0, y: 0, w: 1440, h: 900 },
      { x: -1920, y: 0, w: 1920, h: 1080 },
    ],
    windows: [{ id: 7, pid: PHONE, title: "iPhone Mirroring", bounds }],
    apps: mirroring(),
    front: TERMINAL,
    ...world,
  });
  const sim = createSimTarget(
    { type: "sim", apps: apps && space.write("APP.md", apps) },
    { folder: space.cwd, mask: (text) => text, checkApp() {} },
  );
  const input = createPhoneInput(sim, {
    layout,
    toPhone: ({ x, y }) => ({ x: x - bounds.x, y: y - bounds.y }),
  });
  const done = [];
  let [shown, isRunning] = ["", true];
  async function pump() {
    for (const action of mac.actions()) {
      done.push(action);
      if (action.type === "menu") await sim.act({ kind: menuActions[action.details.at(-1)] }, never);
      if (action.type === "press") onPress(mac);
    }
    for (const event of mac.events()) {
      await input.receive(event, event.ms);
      if (event.type === "key" && event.down) await onKey(input.log.at(-1).key, sim);
    }
    const texts = sightings(await sim.observe(0, never));
    if (shown !== (shown = JSON.stringify(texts))) mac.show(frameOf(shown), texts);
  }
  await pump();
  const pumping = (async () => {
    while (isRunning) await sleep(5).then(pump);
  })();
  const session = sessionIn(space, "iphone");
  onTestFinished(async () => {
    isRunning = false;
    await Promise.all([pumping, session.end()]);
  });
  const call = async (name, args = {}, fails = false) => {
    const { text, isError } = await session.call(
      name,
      name === "describe_screen" ? { omit_screenshot: true } : args,
    );
    expect(isError, text).toBe(fails);
    return text;
  };
  return {
    ...{ space, mac, session, input, ok: call },
    refused: (name, args) => call(name, args, true),
    did: (type) => done.filter((action) => action.type === type).map(({ details }) => details),
    screen: () => sim.observe(0, never),
  };
}

/** What Vision would read, at two pixels a point. */
function sightings({ elements }) {
  const keys = /^(.|space|return|delete|shift|123)$/i;
  return elements
    .filter(({ text, box }) => box.y < 560 || !keys.test(text))
    .map(({ text, value, role, state, box }) => ({
      text:
        role === "password" && state?.includes("filled") ? "••••••••" : (role === "field" && value) || text,
      confidence: 1,
      box: {
        x: box.x * 2 + 16,
        y: (box.y + Math.min(box.h / 2, 22) - 8) * 2,
        w: Math.max(Math.min(box.w, 200) * 2 - 32, 8),
        h: 32,
      },
    }));
}

/** A picture that differs with its texts, and is taller than its window. */
function frameOf(texts) {
  const frame = plainBitmap(780, 1700);
  createHash("sha256")
    .update(texts)
    .digest()
    .forEach((byte, row) => frame.data.fill(byte, row * 3120, (row + 1) * 3120));
  return frame;
}

describe("the iphone target, through the built Swift library", () => {
  test("raises the window, launches by Spotlight, types on an Italian phone, quits, and replays", async () => {
    const { ok, did, input, screen, session } = await iphone({
      layout: "Italian",
      variables: { IPHONE_KEYBOARD_LAYOUT: "Italian" },
    });
    expect(await ok("status")).toMatch(
      /^Connected — mirroring active \(window: 390x844, pos=\(-1200,50\), portrait\)/,
    );
    const { x, y } = elementIn(await ok("launch_app", { name: "Shop" }), "Email");
    await ok("tap", { x, y });
    await ok("type_text", { text: "a@b.test" });
    expect((await screen()).elements).toContainEqual(
      expect.objectContaining({ text: "Email", value: "a@b.test" }),
    );
    await ok("tap", { text: "Password" });
    expect(await ok("type_text", { text: "correct-horse\n" })).toMatch(/^Typed a secret[^]*"Enamel Mug"/);
    await ok("reset_app", { name: "Shop" });
    expect(input.log.findLast(({ kind }) => kind === "drag")).toMatchObject({
      hit: "Shop",
      to: { y: 80 },
      ms: 400,
    });
    expect(await ok("tap", { text: "Shop" })).toContain('"Sign In"');
    expect(did("osascript")).toHaveLength(1);
    expect(input.down()).toEqual({ keys: [], buttons: [] });
    expect(await replay(new JournalReader(await session.end()))).toMatchObject({ ok: true });
  });

  test("opens nothing when Spotlight offers another app", async () => {
    const { refused, screen } = await iphone();
    expect(await refused("launch_app", { name: "Mess" })).toMatch(/top hit is not "Mess".*"Messages"/);
    expect((await screen()).title).toBe("Spotlight");
  });

  test("opens an address in Safari, but only once it has read it back", async () => {
    const apps = `---
app: Safari
---
## Simulator
- root: start
## Simulator Screen start
- title: Start
- element textfield: "Address" #address
  - return: "Go"
- element button: "Go" → page
## Simulator Screen page
- title: Page
- element text: "Loaded {address}"
`;
    let heedsShortcut = false;
    const onKey = (key, sim) =>
      key === "l" && heedsShortcut && sim.act({ kind: "tap", at: { x: 195, y: 176 } }, never);
    const { ok, refused, input } = await iphone({ apps, onKey });
    const url = "https://example.test/";
    expect(await refused("open_url", { url })).toContain("does not show the text as typed");
    expect(input.log.filter(({ key }) => key === "return")).toEqual([]);
    heedsShortcut = true;
    expect(await ok("open_url", { url })).toContain(`"Loaded ${url}"`);
  });

  test("posts nothing when the window cannot be brought to the front", async () => {
    const { mac, refused, input } = await iphone({ variables: { REPRISE_SPACE_SWITCH_SETTLE_US: "0" } });
    mac.fail("osascript");
    mac.fail("frontmost");
    expect(await refused("tap", { text: "Shop" })).toMatch(/front/);
    expect(input.log).toEqual([]);
  });

  test("lets go of held keys when the user switches apps", async () => {
    const { mac, refused, input } = await iphone({ world: { front: PHONE } });
    mac.set({ comingSwitch: { ms: 300, pid: TERMINAL } });
    await refused("hold_keys", { keys: ["w", "shift"], duration_ms: 5000 });
    await expect.poll(() => input.log.length > 0 && input.down()).toEqual({ keys: [], buttons: [] });
  });

  test("takes the window list's bounds after a rotation, and refuses a point from before it", async () => {
    const { mac, ok, refused, input } = await iphone();
    await ok("describe_screen");
    mac.set({
      windows: [{ id: 7, pid: PHONE, title: "iPhone Mirroring", bounds: { ...bounds, w: 844, h: 390 } }],
    });
    expect(await refused("tap", { x: 60, y: 110 })).toContain("resized or rotated since it was last read");
    expect(await ok("get_orientation")).toBe("Orientation: landscape (window: 844x390)");
    expect(input.log).toEqual([]);
  });

  test.for([
    [[], /^Not running — /],
    [mirroring([], { mainWindow: undefined }), /^No window — /],
    [mirroring([{ role: "AXStaticText", value: "iPhone in Use" }]), /^Paused — [^]*"iPhone in Use"/],
  ])("says what state it is in, and reads nothing then: %#", async ([apps, status]) => {
    const { ok, refused } = await iphone({ world: { apps } });
    expect(await ok("status")).toMatch(status);
    expect(await refused("describe_screen")).toContain("iPhone Mirroring");
  });

  describe("when paused", () => {
    const button = (label) => ({ role: "AXButton", label });

    test("presses Resume, unless the user allows no tap", async () => {
      const world = { apps: mirroring([button("Quit"), button(), button("Resume")]) };
      const { space, ok, did } = await iphone({ world, onPress: (mac) => mac.set({ apps: mirroring() }) });
      space.write(join(space.home, "permissions.json"), { deny: ["tap"] });
      const careful = sessionIn(space, "iphone", "client");
      expect((await careful.call("screenshot")).text).toContain("resuming it takes a tap");
      await careful.end();
      expect(await ok("describe_screen")).toContain('"Settings"');
      expect(did("press").flat()).toEqual(["Resume"]);
    });

    test.for([
      [
        "an unlabelled or unknown button",
        [{ role: "AXStaticText", value: "Timed Out" }, button(), button("Quit")],
      ],
      [
        "anything beside a password prompt",
        [{ role: "AXTextField", subrole: "AXSecureTextField" }, button("OK")],
      ],
    ])("never presses %s", async ([, overlay]) => {
      const { refused, did, input } = await iphone({ world: { apps: mirroring(overlay) } });
      expect(await refused("tap", { text: "Shop" })).toContain("is paused");
      expect([did("press"), input.log]).toEqual([[], []]);
    });
  });

  test.for([
    [{ accessibility: false }, /Accessibility/],
    [{ screenRecording: false }, /Screen Recording/],
  ])("a missing grant is named, and proves no absence: %j", async ([permissions, grant]) => {
    const { ok, refused } = await iphone({ world: { permissions } });
    expect(await refused("run_steps", { steps: ['Verify "Shop" is NOT visible'] })).toMatch(grant);
    expect(await ok("check_health")).toMatch(grant);
  });

  test("a failure of Vision is not an empty screen", async () => {
    const { mac, refused } = await iphone();
    mac.fail("vision");
    expect(await refused("describe_screen")).toMatch(/^\(OCR FAILED — /);
  });
});
