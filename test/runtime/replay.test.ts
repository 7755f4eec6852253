import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Ajv2020 } from "ajv/dist/2020.js";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { JournalReader } from "../../src/journal/reader.js";
import { eventTypes } from "../../src/model/event.js";
import { replay } from "../../src/runtime/replay.js";
import { launch, record, sessionIn, type } from "../support/session.js";
import { isSoak } from "../support/soak.js";
import { asLines, elementsIn, eventsIn, skillOf, workspace } from "../support/workspace.js";

const journalFolder = fileURLToPath(new URL("../../journal", import.meta.url));
const replayed = (path, until = undefined) => replay(new JournalReader(path), until);

describe("any series of calls on the simulator", () => {
  const x = fc.integer({ min: -20, max: 410 });
  const y = fc.integer({ min: -20, max: 870 });
  const word = fc.constantFrom(
    "General",
    "Email",
    "Password",
    "Message",
    "Send",
    "Bob",
    "Legal",
    "Back",
    "Nowhere",
  );
  const fixed = (name, shape = {}) => fc.record(shape).map((args) => () => [name, args]);
  /** Most taps go to something that a reply has listed, so that runs get deep into the apps. */
  const listed = fc.tuple(fc.nat(), fc.constantFrom("text", "ref", "point")).map(([pick, way]) => (seen) => {
    const { text, ref, x, y } = seen[pick % seen.length] ?? { text: "Shop", ref: "e1", x: 1, y: 1 };
    return ["tap", way === "point" ? { x, y } : way === "ref" ? { ref } : { text }];
  });
  const anyCall = fc.oneof(
    { weight: 14, arbitrary: listed },
    {
      weight: 2,
      arbitrary: fixed("launch_app", { name: fc.constantFrom("Shop", "Settings", "Messages", "Absent") }),
    },
    {
      weight: 2,
      arbitrary: fixed("type_text", {
        text: fc.oneof(word, fc.string({ unit: "binary" })),
        secret: fc.boolean(),
      }),
    },
    fixed("tap", { x, y }),
    fixed("tap", { text: word }),
    fixed("press_key", { key: fc.constantFrom("return", "tab", "delete", "escape", "a", "nonsense") }),
    fixed("swipe", { from_x: x, from_y: y, to_x: x, to_y: y }),
    fixed("scroll_to", { label: word, direction: fc.constantFrom("up", "down", "left") }),
    fixed("describe_screen", { omit_screenshot: fc.constant(true) }),
    fixed("open_url", { url: fc.constantFrom("https://example.test/?token=General", "nonsense") }),
    fixed("reset_app", { name: fc.constant("Shop") }),
    fixed("switch_target", { target: fc.constantFrom("sim", "elsewhere") }),
    fixed("journal_mark", { label: word }),
    fixed("run_skill", { name: fc.constantFrom("write", "absent"), vars: fc.record({ WHO: word }) }),
    fixed("run_steps", {
      steps: fc.array(
        word.chain((label) =>
          fc.constantFrom(`Tap "${label}"`, `Verify "${label}" is visible`, "Press Back"),
        ),
      ),
    }),
    fixed("double_tap", { x, y }),
    fixed("drag", { from_x: x, from_y: y, to_x: x, to_y: y }),
    fixed("touch", { action: fc.constantFrom("begin", "end", "end", "cancel"), x, y }),
    fixed("set_network", { mode: fc.constantFrom("wifi_off", "airplane_on") }),
    fixed("measure", { action: word.map((label) => `tap:${label}`), until: word }),
    fixed("describe_screen", { omit_screenshot: fc.constant(true), scroll: fc.constant(true) }),
    fixed("run_steps", {
      steps: word.map((label) => [`repeat: until visible "${label}", max 3 -> swipe: up`]),
    }),
    ...["press_back", "press_home", "press_app_switcher", "spotlight", "status"].map((name) => fixed(name)),
  );
  // A call may be left running while the next is made, and may be cancelled some turns of the event loop later.
  const move = fc.record({
    call: anyCall,
    overlaps: fc.boolean(),
    cancelAfter: fc.option(fc.nat(3), { freq: 2, nil: undefined }),
    cancels: fc.nat(5),
  });

  test("replays without divergence", { timeout: 400_000 }, async () => {
    const space = workspace({
      REPRISE_ASSERT_TIMEOUT_SECONDS: "0.01",
      REPRISE_WAIT_FOR_TIMEOUT_SECONDS: "0.01",
      REPRISE_FRAME_SETTLE_TIMEOUT_US: "5000",
    });
    space.write(
      ".reprise/skills/write.md",
      skillOf("Launch **Messages**", 'Tap "${WHO}"', 'Tap "Message"', 'Type "Hello"'),
    );
    const outcomes = new Set();
    const property = fc.asyncProperty(
      fc.array(move, { minLength: 5, maxLength: 40, size: "max" }),
      async (moves) => {
        const session = sessionIn(space);
        let seen = elementsIn((await session.call("describe_screen", { omit_screenshot: true })).text);
        for (const { call, overlaps, cancelAfter = 0, cancels } of moves) {
          const stop = new AbortController();
          const reply = session
            .call(...call(seen), stop)
            .then(({ text }) => void (seen = [...elementsIn(text), ...seen].slice(0, 12)));
          if (cancels === 0) {
            for (let turn = 0; turn < cancelAfter * 8; turn++) await Promise.resolve();
            stop.abort();
          }
          if (!overlaps) await reply;
        }
        const path = await session.end();
        const events = eventsIn(path);
        for (const event of events)
          if (event.type === "step" || event.type === "done") outcomes.add(event.fault?.code ?? "ok");
        expect(await replayed(path)).toEqual({ ok: true, events: events.length });
      },
    );
    await fc.assert(property, { seed: 20261225, numRuns: isSoak ? 120 : 40 });
    expect([...outcomes]).toEqual(
      expect.arrayContaining([
        "ok",
        "cancelled",
        "refused",
        "missing",
        "stale",
        "outside",
        "unmet",
        "no_focus",
      ]),
    );
    expect(outcomes).not.toContain("internal");
  });
});

describe("an edited journal", () => {
  const calls = [launch("Settings"), "General", "About", launch("Messages"), "Bob", "Message", type("Hello")];

  async function edited(edit) {
    const space = workspace();
    const events = eventsIn(await record(space, calls));
    const place = edit(events);
    const path = space.write("edited.jsonl", asLines(events));
    return { space, path, place, events };
  }
  const callOf = (events, text) =>
    events.find((event) => event.type === "call" && Object.values(event.args).includes(text));

  test("with one argument changed fails at that call, and says what would have happened", async () => {
    const { space, path, place, events } = await edited((events) => {
      const call = callOf(events, "General");
      call.args.text = "Bluetooth";
      return call.seq;
    });
    const action = events.find(({ seq, effect }) => seq > place && effect?.type === "act");
    const { code, stdout } = await space.reprise("replay", path, "--json");
    expect(code).toBe(1);
    expect(JSON.parse(stdout).divergence).toMatchObject({
      seq: action.seq,
      call: place,
      expected: { element: { text: "General" } },
      actual: { element: { text: "Bluetooth" } },
    });
    expect((await space.reprise("replay", path)).stdout).toContain(
      `At seq ${action.seq}, in the tap call of seq ${place}, the effect differs`,
    );
    expect(await replayed(path, action.seq - 1)).toEqual({ ok: true, events: action.seq - 1 });
  });

  test.for([
    [
      "a label's letter case",
      (events) => Object.assign(callOf(events, "About"), { args: { text: "about" } }),
      /step.aim.text is "About" in the journal, and "about"/,
    ],
    [
      "a label that is not there",
      (events) => Object.assign(callOf(events, "About"), { args: { text: "Nope" } }),
      /machines came to the step tap "Nope", failed/,
    ],
    [
      "an argument's type",
      (events) => Object.assign(callOf(events, "About"), { args: { text: 7 } }),
      /cannot be planned: Bad arguments for tap: text/,
    ],
    ["a tool's name", (events) => Object.assign(callOf(events, "About"), { tool: "poke" }), /no tool "poke"/],
    [
      "an effect's point",
      (events) => events.find(({ effect }) => effect?.action?.at && (effect.action.at.x += 1)),
      /action.at.x is/,
    ],
    [
      "the typed text",
      (events) => events.find(({ value }) => value?.typed && (value.typed = "Goodbye")),
      /status is "passed" in the journal, and "failed"/,
    ],
    [
      "a step's outcome",
      (events) =>
        Object.assign(
          events.find(({ type }) => type === "step"),
          { status: "failed" },
        ),
      /status is "failed" in the journal/,
    ],
    [
      "a removed result",
      (events) =>
        events.splice(
          events.findIndex(({ value }) => value?.type === "act"),
          1,
        )[0],
      /the machines do nothing/,
    ],
  ])("with %s fails within that call", async ([, edit, message]) => {
    const { path, place, events } = await edited(edit);
    const { divergence } = await replayed(path);
    expect(divergence.message).toMatch(message);
    expect(divergence.seq).toBeGreaterThanOrEqual(place.seq);
    expect(divergence.seq).toBeLessThan(
      events.find(({ seq, type }) => seq > place.seq && type === "done").seq,
    );
  });

  test("with other wording, state names and times still replays", async () => {
    const space = workspace();
    const events = eventsIn(await record(space, ["Nowhere", ...calls]));
    for (const event of events) {
      Object.assign(event, { t: 0 }, event.states && { states: { run: "other" } });
      if (event.fault) event.fault.message = "Other words.";
    }
    expect((await replayed(space.write("reworded.jsonl", asLines(events)))).ok).toBe(true);
  });

  test("from another behaviour version says so when it diverges", async () => {
    const { path } = await edited((events) => {
      events[0].behaviour = 0;
      events[0].tuning.settleMs = 7;
    });
    expect((await replayed(path)).divergence.message).toContain("under behaviour version 0, and this is 1");
  });
});

describe("the recorded runs", () => {
  const validate = new Ajv2020({ allowUnionTypes: true }).compile(
    JSON.parse(readFileSync(join(journalFolder, "event.schema.json"), "utf8")),
  );
  const files = readdirSync(join(journalFolder, "runs"));

  test("hold every type of event between them", () => {
    const types = new Set(
      files.flatMap((file) => eventsIn(join(journalFolder, "runs", file))).map(({ type }) => type),
    );
    expect(types).toEqual(eventTypes);
  });

  test.for(files)("%s fits the JSON Schema, replays, shows and exports", async (file) => {
    const path = join(journalFolder, "runs", file);
    const events = eventsIn(path);
    expect(events.filter((event) => !validate(event))).toEqual([]);
    expect(validate({ ...events[1], seq: "two" })).toBe(false);
    const space = workspace({ PATH: "" });
    expect(await space.json("replay", path)).toEqual({ ok: true, events: events.length });
    expect((await space.json("show", path)).steps.length).toBeGreaterThan(3);
    expect((await space.json("export", path, "-o", "skill.md")).steps).toBeGreaterThan(3);
  });
});
