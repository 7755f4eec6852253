import { expect, test } from "vitest";
import { inLab, onEachTarget } from "../support/lab.js";
import { eventsIn } from "../support/workspace.js";

onEachTarget("nothing hangs", (lab) => {
  test("a spinner that never stops is answered with what is there", async () => {
    const agent = await inLab(lab.workspace(), lab);
    expect(await agent.tap("Spinner")).toMatch(/- "Loading" at/);
    expect(await agent.ok("press_back")).toContain('The screen is now "Lab"');
  });

  test("a wait ends at its limit, saying what is there", async () => {
    const agent = await inLab(lab.workspace(), lab, "Spinner");
    const reply = await agent.refused("run_steps", {
      steps: ['Wait for "Done" to appear (max 0.3s)', "Press Back"],
    });
    expect(reply).toMatch(
      /failed at step 1 of 2[^]*After 0.3 s: "Done" is not visible. The nearest labels are .*"Loading"/,
    );
  });

  test("a cancelled call stops, status answers meanwhile, and the run still replays", async () => {
    const space = lab.workspace();
    const agent = await inLab(space, lab);
    const [served, queued] = [new AbortController(), new AbortController()];
    const waiting = agent.call(
      "run_steps",
      { steps: ['Wait for "Never" to appear (max 600s)', 'Tap "Detail"'] },
      served,
    );
    const dropped = agent.call("tap", { text: "Form" }, queued);
    const last = agent.tap("Documents");
    expect(await agent.ok("status")).toContain("3 calls in progress");
    queued.abort();
    served.abort();
    await Promise.allSettled([waiting, dropped]);
    expect(await last).toContain('The screen is now "Documents"');
    await agent.close();

    const { steps } = await space.json("show", "last");
    expect(steps.map(({ type, label, status }) => `${type} ${label}: ${status}`)).toEqual([
      "launch Lab: passed",
      "tap Form: failed",
      "wait_for Never: failed",
      "tap Detail: skipped",
      "tap Documents: passed",
    ]);
    const events = eventsIn((await space.json("runs"))[0].path);
    const ofType = (type) => events.filter((event) => event.type === type);
    expect(ofType("result").map(({ request }) => request)).toEqual(ofType("request").map(({ seq }) => seq));
    expect(await space.json("replay", "last")).toMatchObject({ ok: true });
  });

  if (lab.kind !== "web") return;

  test("an alert during load is shown as elements, with a picture", async () => {
    const agent = await lab.workspace().connect("--target", lab.target("alert-on-load.html"), "--yolo");
    const { text, image } = await agent.call("describe_screen");
    expect(text).toMatch(/- "Welcome" at[^]*- "OK" at/);
    expect(image).toBeDefined();
    expect(await agent.tap("OK")).toContain('- "After alert" at');
  });

  test("a frame that never finishes does not hold the page", async () => {
    const agent = await lab.workspace().connect("--target", lab.target("stuck-frame.html"));
    expect(await agent.look()).toContain('- "Outside the frame" at');
  });

  test("a frozen page is an error each time, until reset_app recovers it", async () => {
    const space = lab.workspace({ REPRISE_EFFECT_TIMEOUT_SECONDS: "8" }, { wholeBrowser: true });
    const agent = await space.connect("--target", lab.target("stalled.html"), "--yolo");
    expect(await agent.refused("tap", { text: "Freeze" })).toMatch(/reset_app/);
    expect(await agent.refused("describe_screen")).toMatch(/reset_app/);
    expect(await agent.ok("reset_app", { name: "Lab" })).toContain('- "Freeze" at');
    expect(await agent.ok("journal_replay")).toContain("no divergence");
  });
});
