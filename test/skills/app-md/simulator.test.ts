import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { InputError } from "../../../src/model/errors.js";
import { decodeText } from "../../../src/model/text.js";
import { parseSimApp } from "../../../src/skills/app-md/index.js";

const HEAD = "---\napp: Library\n---\n## Simulator Screen main\n";
const parse = (text) => parseSimApp(text, "APP.md");
const elementOf = (lines) => parse(HEAD + lines).screens.get("main").elements[0];

describe("an app", () => {
  it("takes defaults for all but its name", () => {
    const app = parse("---\napp: étagère\n---\n## Simulator Screen b\n## Simulator Screen a\n");
    expect(app).toMatchObject({
      spotlightName: "étagère",
      icon: { glyph: "É" },
      root: "a",
      tabStyle: "labels",
    });
    expect(app.screens.get("a")).toEqual({ id: "a", title: "a", elements: [] });
  });

  it("reads quotes and comments in its front matter", () => {
    const app = parse(
      '---\nversion: "1.2" # new\napp: "Room #4" # ours\nspotlight_name: Rooms # short\nicon: bag #ff8800\n---\n## Simulator Screen a',
    );
    expect(app).toMatchObject({
      name: "Room #4",
      spotlightName: "Rooms",
      icon: { glyph: "bag", colour: "#ff8800" },
    });
  });

  it("is absent from a file of guidance alone", () => {
    expect(
      parse("---\napp: Library\n---\n## Structure\n- root: shelves\n## Simulator\nNot yet."),
    ).toBeUndefined();
  });

  it("is read from the manual's example without a warning", () => {
    const manual = readFileSync(new URL("../../../docs/simulator.md", import.meta.url), "utf8");
    const [, example] = /```markdown\n(.*?)```/s.exec(manual);
    expect(parse(example)).toMatchObject({ name: "Library", root: "desk", warnings: [] });
  });

  it("ignores prose, code and other sections", () => {
    const app = parse(
      `${HEAD}Note: prose.\n- a remark\n\`\`\`\n- element text: code\n\`\`\`\n* element text: kept\n## Tips\n- element text: tip`,
    );
    expect(app.screens.get("main").elements.map(({ label }) => label)).toEqual(["kept"]);
    expect(app.warnings).toEqual([]);
  });

  it("orders obstacles by id, with their triggers", () => {
    const obstacle = (id, rest) => `## Simulator Obstacle ${id}\n- title: ${id}\n${rest}\n`;
    const { obstacles } = parse(
      HEAD +
        obstacle("c", "- trigger: never") +
        obstacle("a", "- buttons: Join, Don't Join") +
        obstacle("b", "- trigger: after_n_taps:2"),
    );
    expect(obstacles.map(({ afterTaps, buttons }) => [afterTaps, buttons.map(({ label }) => label)])).toEqual(
      [
        [0, ["Join", "Don't Join"]],
        [2, ["OK"]],
        [Infinity, ["OK"]],
      ],
    );
  });

  it("drops a tab that has no arrow", () => {
    const app = parse(`${HEAD}- tab_bar: true\n- element tab: "Here" → main\n- element tab: "Idle"`);
    expect(app.screens.get("main").tabs.map(({ label }) => label)).toEqual(["Here"]);
  });

  it("warns of what it tolerates", () => {
    const app = parse(`${HEAD}- element row: "Loans" → lons\n  - when: member\n  - colour: red`);
    expect(app.warnings.toSorted()).toEqual([
      expect.stringMatching(/^APP.md:5: Nothing sets "member"/),
      expect.stringMatching(/^APP.md:5: There is no screen or dialog "lons"/),
      expect.stringMatching(/^APP.md:7: "colour" means nothing/),
    ]);
  });
});

describe("an element", () => {
  it.each([
    ['row: "Fines" → fines', { label: "Fines", to: "fines" }],
    ["row: “Fines” -> fines", { label: "Fines", to: "fines" }],
    ["row: Fines->fines", { label: "Fines", to: "fines" }],
    ["row: 'Today's fines' → \"fines\"", { label: "Today's fines", to: "fines" }],
    ['row: "Fines" # unpaid only', { label: "Fines", to: undefined }],
    ['row: "Paris → Rome" → trip', { label: "Paris → Rome", to: "trip" }],
    ['row: "Read "Emma" again" → book', { label: 'Read "Emma" again', to: "book" }],
    [String.raw`row: "\" → x \\"`, { label: '" → x \\', to: undefined }],
    ["row: Shelf #4 = full", { label: "Shelf #4 = full", value: undefined }],
    ['row: "Due" = "3 May" → dates', { label: "Due", value: "3 May", to: "dates" }],
    ["text: Open: 9 -> 5", { label: "Open: 9 -> 5" }],
    ["textfield: Author #who", { kind: "textfield", label: "Author", id: "who" }],
    ['textfield: "Mot de passe" #a', { kind: "password" }],
    ['textfield: "Again" #new_pwd', { kind: "password" }],
    ['textfield: "Passport" #shipping', { kind: "textfield" }],
    ['slider: "Type size" #size = 7', { id: "size", value: "1" }],
    ["slider: Type size #size = 0,3", { label: "Type size", value: "0.3" }],
    ['switch: "Remind me" #remind = yes', { value: "On" }],
    ["placeholder: 200 × 90", { size: { w: 200, h: 90 } }],
    ["cell: C3 → won", { label: "c3", to: "won" }],
  ])("is read from %s", (line, expected) => {
    expect(elementOf(`- element ${line}`)).toMatchObject(expected);
  });

  it("takes the bullets after it as options", () => {
    const options = ['requires: card min 6 else "Too short"', "when: not closed", "after: 1.5 s"];
    const changes = ['set: last = "{card}"', 'add: loans "Emma" = 2.5', "clear: card, note"];
    expect(elementOf(["- element button: Borrow", ...options, ...changes].join("\n  - "))).toMatchObject({
      requires: [{ condition: { id: "card", test: "min", length: 6 }, message: "Too short" }],
      when: [{ id: "closed", test: "set", negated: true }],
      delayMs: 1500,
      changes: [
        { kind: "set", id: "last", text: "{card}" },
        { kind: "add", id: "loans", text: "Emma", amount: 2.5 },
        { kind: "clear", id: "card" },
        { kind: "clear", id: "note" },
      ],
    });
  });
});

describe("a file saved another way", () => {
  const text = readFileSync(new URL("../../../patterns/apps/shop/APP.md", import.meta.url), "utf8");

  it.each([
    ["with a byte-order mark", `\ufeff${text}`],
    ["with CRLF", text.replaceAll("\n", "\r\n")],
    ["with curly quotes", text.replace(/"([^"\n]*)"/g, "“$1”")],
    ["with typed arrows", text.replaceAll("→", "->")],
    ["with tabs and trailing spaces", text.replaceAll("\n  ", "\n\t").replaceAll("\n", "  \n")],
    ["with a terminal's colours", text.replace(/^## .*$/gm, "\u001b[1m$&\u001b[0m\u0000")],
    ["with deeper headings", text.replaceAll("## Simulator ", "### Simulator ")],
    ["as UTF-16", decodeText(Buffer.from(`\ufeff${text}`, "utf16le"))],
  ])("reads the same %s", (_, variant) => {
    expect(parse(variant)).toEqual(parse(text));
  });
});

describe("a malformed file", () => {
  it.each([
    ["## Simulator Screen main", /^APP.md:1: The app has no name/],
    ["---\napp: A\nversion: 2\n---\n## Simulator Screen a", /^APP.md:3: Version "2"/],
    [`${HEAD}## Simulator\n- root: mian`, /^APP.md:6: The root "mian"/],
    [`${HEAD}## Simulator Screen`, /^APP.md:5: This heading has no id/],
    [`${HEAD}- element buton: "Go"`, /^APP.md:5: .*Did you mean button\?/],
    [`${HEAD}- element row: "Go → main`, /^APP.md:5: .*no closing quote/],
    [`${HEAD}- element placeholder: wide`, /^APP.md:5: .*300x120/],
    [`${HEAD}- element grid: 27x2`, /^APP.md:5: .*at most 26 columns/],
    [`${HEAD}- element slider: "A" #a = loud`, /^APP.md:5: .*from 0 to 1/],
    [`${HEAD}- element list: loans`, /^APP.md:5: This list has no name/],
    [`${HEAD}- tab_bar: perhaps`, /^APP.md:5: .*true or false/],
    [`${HEAD}- tabs_from: nowhere`, /^APP.md:5: .*no tabs to share/],
    [`${HEAD}- element button: A\n  - after: soon`, /^APP.md:6: .*400 ms/],
    [`${HEAD}- element button: A\n  - when: a > 3`, /^APP.md:6: .*not a condition/],
    [`${HEAD}- element button: A\n  - set: a`, /^APP.md:6: Cannot set/],
    [`${HEAD}- element button: A\n  - add: a "B" = free`, /^APP.md:6: Cannot add/],
    [`${HEAD}## Simulator Obstacle a\n- buttons: OK`, /^APP.md:5: .*has no title/],
    [`${HEAD}## Simulator Obstacle a\n- title: A\n- trigger: often`, /^APP.md:7: .*not a trigger/],
    [`${HEAD}## Simulator Dialog a\n- title: A\n- element row: B`, /^APP.md:7: A dialog cannot hold a row/],
  ])("is refused with its line and a fix (%#)", (text, message) => {
    expect(() => parse(text)).toThrow(InputError);
    expect(() => parse(text)).toThrow(message);
  });
});
