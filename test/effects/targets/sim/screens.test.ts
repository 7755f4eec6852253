import { describe, expect, it, onTestFinished, vi } from "vitest";
import { touchPoint } from "../../../../src/model/screen.js";
import { openApp, openLab } from "./support.js";

const middle = { x: 195, y: 500 };

function stopClock() {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => vi.useRealTimers());
}

describe("navigation", () => {
  it("goes back by the button or the action, and no further than the root", async () => {
    const phone = await openLab("Detail");
    expect((await phone.look()).elements.map(({ role, text }) => `${role} ${text}`)).toEqual([
      "status 9:41",
      "button Back",
      "heading Detail",
      "text Detail body",
      "button Inert",
    ]);
    await phone.tap("Back", "Detail");
    await phone.act({ kind: "back" });
    await phone.act({ kind: "back" });
    expect(await phone.title()).toBe("Lab");
  });

  it("does nothing for an unknown destination", async () => {
    const phone = await openApp("- element row: Lost → nowhere", "- element row: Odd → constructor");
    const before = await phone.look();
    await phone.tap("Lost", "Odd");
    expect(await phone.look()).toEqual(before);
  });

  it("tells equal buttons apart by their row", async () => {
    const phone = await openLab("Documents");
    const buttons = (await phone.look()).elements.filter(({ text }) => text === "Open");
    expect(buttons.map(({ parent }) => parent)).toEqual(["Budget", "Roadmap", "Minutes"]);
    await phone.act({ kind: "tap", at: touchPoint(buttons[1]) });
    expect(await phone.texts()).toContain("Opened Roadmap");
  });

  it("keeps hostile labels as they are", async () => {
    const phone = await openLab("Hostile");
    const labels = ["<script>alert(1)</script>", "]]>", "${HOME}", '"; rm -rf ~', "../.."];
    expect((await phone.texts()).slice(3)).toEqual(labels);
  });

  it("selects the tab that a screen descends from", async () => {
    const phone = await openApp(
      "- element tab: One → main\n- element tab: Two → two",
      "## Simulator Screen two\n- tabs_from: main\n- element row: Deeper → deep",
      "## Simulator Screen deep\n- back: two\n- tabs_from: main",
    );
    await phone.tap("Two", "Deeper");
    expect((await phone.find("Two")).state).toEqual(["selected"]);
    expect((await phone.find("One")).state).toBeUndefined();
  });
});

describe("scrolling", () => {
  it("follows the finger and stops at the ends", async () => {
    const phone = await openLab("Long list");
    const { y } = (await phone.find("Row 10")).box;
    expect((await phone.look()).more).toEqual(["below"]);
    await phone.swipe(middle, 0, -123);
    expect((await phone.find("Row 10")).box.y).toBe(y - 123);
    expect((await phone.look()).more).toEqual(["above", "below"]);
    await phone.swipe(middle, 0, 300);
    expect((await phone.find("Row 10")).box.y).toBe(y);
  });

  it("passes every row on its way down, and keeps its place behind another screen", async () => {
    const phone = await openLab("Long list");
    const seen = new Set(await phone.texts());
    expect(seen.has("Row 40")).toBe(false);
    while ((await phone.look()).more.includes("below")) {
      await phone.scroll("up");
      for (const text of await phone.texts()) seen.add(text);
    }
    expect([...seen].filter((text) => text.startsWith("Row"))).toHaveLength(50);
    await phone.tap("Row 40", "Back");
    expect(await phone.texts()).toContain("Row 50");
  });

  it("lists only rows that their touch point hits, wherever it stops", async () => {
    const rows = Array.from({ length: 25 }, (_, n) => `- element switch: Option ${n} #option${n}`);
    const phone = await openApp(...rows, "- element tab: Here → main");
    for (let step = 0; step < 16; step++) {
      await phone.swipe(middle, 0, -7);
      const switches = (await phone.look()).elements.filter(({ role }) => role === "switch");
      for (const { text, state, box } of [switches[0], switches.at(-1)]) {
        expect(Object.values(box).every(Number.isInteger)).toBe(true);
        expect(box.h).toBeGreaterThan(22);
        await phone.tap(text);
        expect((await phone.find(text)).state).not.toEqual(state);
      }
    }
  });

  it("shows one page of 5,000 rows", async () => {
    const phone = await openApp(...Array.from({ length: 5000 }, (_, n) => `- element row: Row ${n + 1}`));
    await phone.swipe(middle, 0, -1e6);
    const texts = await phone.texts();
    expect(texts.at(-1)).toBe("Row 5000");
    expect(texts.length).toBeLessThan(25);
  });
});

describe("controls", () => {
  it("moves a slider by a drag or a tap", async () => {
    const phone = await openApp('- element slider: "Zoom" #zoom = 0.25');
    expect((await phone.find("Zoom")).value).toBe("25%");
    await phone.swipe(touchPoint(await phone.find("Zoom")), 500, 0);
    expect((await phone.find("Zoom")).value).toBe("100%");
    await phone.tap("Zoom");
    expect((await phone.find("Zoom")).value).toBe("50%");
  });

  it("leads somewhere from the described cells of a grid", async () => {
    const phone = await openApp("- element grid: 3x2\n- element cell: c1 → won\n## Simulator Screen won");
    expect((await phone.texts()).slice(2)).toEqual(["a1", "b1", "c1", "a2", "b2", "c2"]);
    await phone.tap("a2", "c1");
    expect(await phone.title()).toBe("won");
  });
});

describe("dialogs", () => {
  it("covers everything behind it", async () => {
    const phone = await openLab("Dialog");
    const behind = await phone.find("Behind");
    await phone.tap("Ask");
    await phone.act({ kind: "tap", at: touchPoint(behind) });
    await phone.act({ kind: "back" });
    const screen = await phone.look();
    expect(screen).toMatchObject({ title: "Dialog", dialog: "Are you sure?" });
    expect(await phone.texts()).toEqual(["9:41", "Are you sure?", "Yes", "No"]);
    expect(screen.covered).toContainEqual({ ...behind, by: 'the dialog "Are you sure?"' });
    expect((await phone.find("No")).parent).toBe("Are you sure?");
    await phone.tap("No");
    expect(await phone.look()).not.toHaveProperty("dialog");
  });

  it("raises each obstacle once, counting only taps that navigate, until a reset", async () => {
    const obstacle = (id, trigger) => `## Simulator Obstacle ${id}\n- title: ${id}\n- trigger: ${trigger}`;
    const phone = await openApp(
      "- element row: Idle\n- element row: Next → next\n## Simulator Screen next\n- back: main",
      obstacle("b", "on_first_describe"),
      obstacle("a", "on_first_describe"),
      obstacle("c", "after_n_taps:2"),
      obstacle("d", "never"),
    );
    const dialogs = [];
    for (const label of ["OK", "OK", "Idle", "Next", "Back", "OK", "Next", "Back"]) {
      dialogs.push((await phone.look()).dialog ?? "-");
      await phone.tap(label);
    }
    expect(dialogs.join("")).toBe("ab---c--");
    await phone.act({ kind: "reset", name: "Demo" });
    await phone.launch("Demo");
    expect((await phone.look()).dialog).toBe("a");
  });
});

describe("delays", () => {
  it("waits for a delayed result", async () => {
    const phone = await openLab("Slow", "Fetch", "Timer");
    expect(await phone.texts(60_000)).toEqual(expect.arrayContaining(["Timer done", "Fetch done"]));
    expect(await phone.look()).not.toHaveProperty("busy");
  });

  it("is busy until the delay has passed, and takes a second tap for the first", async () => {
    stopClock();
    const phone = await openLab("Slow", "Wizard", "Next", "Next");
    vi.advanceTimersByTime(1999);
    expect(await phone.look()).toMatchObject({ title: "Step 1", busy: expect.any(String) });
    vi.advanceTimersByTime(5000);
    expect(await phone.title()).toBe("Step 2");
  });

  it("forgets a delayed result when its screen is left", async () => {
    stopClock();
    const phone = await openLab("Slow", "Wizard", "Next", "Back");
    vi.advanceTimersByTime(5000);
    expect(await phone.title()).toBe("Slow");
  });

  it("stops waiting at the limit, or when aborted", async () => {
    const phone = await openApp("- element button: Go\n  - after: 3600 s");
    await phone.tap("Go");
    expect((await phone.look(5)).busy).toBeDefined();
    const controller = new AbortController();
    const waiting = phone.target.observe(3_600_000, controller.signal);
    controller.abort();
    await expect(waiting).rejects.toThrow(/abort/i);
  });

  it("does not wait for a spinner", async () => {
    const phone = await openLab("Spinner");
    expect((await phone.look(3_600_000)).busy).toMatch(/spinner/);
    expect(await phone.texts()).toContain("Loading");
  });
});
