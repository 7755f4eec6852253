import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Session } from "../../src/runtime/session.js";
import { loadSetup } from "../../src/runtime/setup.js";
import { selectorKind } from "../../src/model/match.js";
import { sealStep } from "../../src/skills/seal.js";
import { runSteps } from "../../src/tools/batches.js";
import { servePages } from "../effects/targets/web/harness.js";
import { noFrames, workspace } from "../support/workspace.js";

const BRIEFLY = { timeoutSeconds: 0.1 };
const FAR = `<div style="height: 3000px"></div>`;
const OUT = `<p id="out"></p>`;

const on = (type, fields, seek = {}) => ({ type, ...fields, seek: { selector: true, ...seek } });
const tap = (text, seek) => on("tap", { aim: { text } }, seek);
const type = (text, into, seek) => on("type", { text }, { into, ...seek });
const see = (label, seek) => on("assert_visible", { label }, seek);
const miss = (label, seek) => on("assert_not_visible", { label }, seek);
const out = (contains) => see("#out", { contains });

let [space, site, session] = [];
const endings = [];

beforeAll(async () => {
  space = workspace({}, { onEnd: (ending) => endings.push(ending) });
  site = await servePages();
  const env = { ...noFrames, ...space.env };
  session = new Session(
    loadSetup({ cwd: space.cwd, env, authority: "yolo", target: `web:${site.url}` }),
    "serve",
  );
});

afterAll(async () => {
  await session.close();
  await site.close();
  for (const ending of endings) await ending();
});

/** Gives the steps' outcomes, with the first failure's message. */
async function play(steps, target = undefined) {
  const admit = (_, sealer) => ({ target, steps: steps.map((step) => sealStep(step, sealer)) });
  const { outcome } = await session.call({ ...runSteps, admit }, {});
  const failure = outcome.steps.find(({ fault }) => fault)?.fault.message;
  return { steps: outcome.steps, last: outcome.steps.at(-1), failure };
}

const onPage = (html, ...steps) => play([on("open_url", { url: site.page(html) }), ...steps]);
const failureOf = async (...steps) => (await play(steps)).failure;

async function passes(html, ...steps) {
  const played = await onPage(html, ...steps);
  expect(played.failure).toBeUndefined();
  return played;
}

test("a label is CSS or an engine's only by how it begins", () => {
  const kinds = ["#a", "[x]", "> a", "role=button", "data-testid=a", "div.card", "price=5", " #a"].map(
    selectorKind,
  );
  expect(kinds).toEqual(["css", "css", "css", "engine", "engine", "label", "label", "label"]);
});

describe("finding", () => {
  test("every kind of selector reaches its element", async () => {
    const says = (word) => `onclick="out.textContent += '${word}'"`;
    await passes(
      `<button ${says("a")}><span>Save</span></button> <a href="#" aria-label="Help" ${says("b")}>?</a>
      <label for="m">Mail</label><input id="m" ${says("c")}> <input placeholder="Search" ${says("d")}>
      <b data-test='say "hi"' ${says("e")}>x</b> <i class="k" ${says("f")}>1</i><i class="k" ${says("g")}>2</i>
      <div id="host" ${says("h")}></div>${OUT}
      <script>host.attachShadow({ mode: "open" }).innerHTML = "<u>Deep</u>"</script>`,
      ...["Save", "Help", "Mail", "Search", 'say "hi"', ".k >> nth=0"].map((label) => tap(label)),
      ...[tap(".k", { last: true }), tap("Deep"), tap("role=button[name='Save']"), tap("xpath=//b")],
      out("abcdefghae"),
    );
  });

  test("a failure names the selector, with its twins or what is near", async () => {
    await passes(`<button data-test="place-order" id="buy">Buy</button><p>Open</p><p hidden>Open</p>`);
    expect(await failureOf(tap("place-ordre", BRIEFLY))).toMatch(
      /^After 0.1 s: Nothing matches "place-ordre". The nearest are "place-order"/,
    );
    expect(await failureOf(see("#byu", BRIEFLY))).toContain('The nearest are "#buy"');
    expect(await failureOf(see("button#buy", BRIEFLY))).toContain("begin it with css=");
    expect(await failureOf(see("Bu", BRIEFLY))).toContain("Nothing matches");
    expect(await failureOf(tap("Open"))).toMatch(
      /^2 elements match "Open".*\n- <p> "Open"\n- <p> "Open" \(hidden\)$/,
    );
    for (const selector of ["#context[", "xpath=//[", "role=button[nme=a]", ":nope", ""])
      expect(await failureOf(miss(selector))).toMatch(/^".*" is not a selector that can be used: ./);
  });

  test("a name that only the screen has is not offered as the nearest to itself", async () => {
    await passes(`<button class="trash" style="width: 30px; height: 30px"></button>`);
    expect(await failureOf(tap("trash", BRIEFLY))).toMatch(/"trash". The screen lists that name.*use CSS/);
    expect(await failureOf(tap(".trash"))).toBeUndefined();
  });

  test("visible means rendered, in view or not, and contains reads the text", async () => {
    await passes(
      `<p id="gone" hidden>Secret plan</p><p id="empty"></p>${FAR}<p id="far">Total:\n  <b>5</b> €</p>`,
      ...[see("#far"), miss("#gone"), miss("#empty"), miss("#none")],
      ...[see("#far", { contains: "Total: 5 €" }), miss("#far", { contains: "total" })],
    );
    expect(await failureOf(miss("#far", BRIEFLY))).toContain('"#far" is visible');
    expect(await failureOf(see("#gone", BRIEFLY))).toContain("on the page, but hidden");
    expect(await failureOf(see("#far", { contains: "6", ...BRIEFLY }))).toContain('Its text is "Total: 5 €"');
    expect(await failureOf(miss("#far", { contains: "5", ...BRIEFLY }))).toContain('contains "5"');
  });

  test("a condition does not wait for what is absent", async () => {
    const condition = (label) => on("condition", { label, ifSteps: 0, elseSteps: 0 });
    const { steps } = await passes("<p>A</p><p>A</p>", condition("A"), condition("B"));
    expect(steps.map(({ holds }) => holds)).toEqual([undefined, true, false]);
  });

  test("an error status is a page, but a page that did not load shows nothing to be absent", async () => {
    expect(await failureOf(on("open_url", { url: `${site.url}nowhere` }), see("Not found"))).toBeUndefined();
    expect(await failureOf(on("open_url", { url: `${site.url}bare-error` }), miss("#app"))).toBeUndefined();
    const closed = await servePages();
    await closed.close();
    expect(await failureOf(on("open_url", { url: closed.url }))).toContain("could not be loaded");
    expect(await failureOf(miss("#app"))).toContain("could not be loaded");
  });
});

describe("touching", () => {
  test("it scrolls past bars and within boxes, and waits for what comes late", async () => {
    await passes(
      `<div style="position: fixed; inset: 0 0 40%; background: white">Bar</div>${FAR}
      <div style="height: 60px; overflow: auto">${FAR}<button onclick="setTimeout(() => (late.disabled = false), 600)">Inner</button></div>
      <button id="late" disabled onclick="out.textContent = 'done'">Late</button>${OUT}${FAR}`,
      ...[tap("Inner"), tap("Late"), out("done")],
    );
  });

  test("what stays covered, disabled or moving is refused by name", async () => {
    await passes(`<style>@keyframes go { to { margin-left: 600px } }</style>
      <button disabled><b>Pay</b></button><button style="animation: go 2s linear infinite; display: block">Run</button>
      <p style="position: relative"><button>Under</button><span style="position: absolute; inset: -5px; background: red">Cookies</span></p>`);
    expect(await failureOf(tap("Pay", BRIEFLY))).toContain('"Pay" is disabled');
    expect(await failureOf(tap("Run", BRIEFLY))).toContain('"Run" keeps moving');
    expect(await failureOf(tap("Under", BRIEFLY))).toContain('"Under" is covered by the banner "Cookies"');
  });

  test("a check after a tap on a link is about the next page", async () => {
    const next = site.page("<h1>Two</h1>");
    const { failure } = await onPage(`<h1>One</h1><a href="${next}">Go</a>`, tap("Go"), see("One", BRIEFLY));
    expect(failure).toContain('Nothing matches "One"');
  });

  test("an open select gives its options, and is no obstacle", async () => {
    await passes(
      `<select id="s" onchange="out.textContent += value"><option>S<option>M</select><br>
      <button onclick="out.textContent += '!'">B</button>${OUT}`,
      ...[tap("#s"), tap("M"), tap("#s"), tap("B"), out("M!")],
    );
  });

  test("a swipe turns the wheel, and scroll_to loads a lazy list", async () => {
    const scrollTo = (label, maxScrolls) => on("scroll_to", { label, direction: "up", maxScrolls }, BRIEFLY);
    await passes(
      `${FAR}${OUT}<script>onscroll = () => {
        out.textContent = "at " + scrollY + ".";
        if (scrollY > 1500 && !window.row) document.body.insertAdjacentHTML("beforeend", '<p id="row">Row 90</p>');
      }</script>`,
      ...["down", "down", "up"].map((path) => on("swipe", { path })),
      out("at 300."),
    );
    expect(await failureOf(scrollTo("Row 90", 1))).toContain("That is after 1 scroll.");
    const { last, failure } = await play([scrollTo("Row 90", 10)]);
    expect([failure, last.before.screen.elements.at(-1).text]).toEqual([undefined, "Row 90"]);
  });

  test("a long press lasts, and a drag drops on what is out of view", async () => {
    await passes(
      `<p onmousedown="since = event.timeStamp" onmouseup="out.textContent = event.timeStamp - since > 900">Hold</p>
      <p draggable="true" ondragstart="event.dataTransfer.setData('text', 'card')">Card</p>${OUT}${FAR}
      <p ondragover="event.preventDefault()" ondrop="out.textContent += event.dataTransfer.getData('text')">Bin</p>`,
      on("long_press", { aim: { text: "Hold" } }),
      on("drag", { from: { text: "Card" }, to: { text: "Bin" } }),
      out("truecard"),
    );
  });

  test("the browser's own dialog is answered by a label, or else dismissed", async () => {
    const { steps } = await passes(
      `<button onclick="out.textContent += confirm('Sure?')">Ask</button>
      <button onclick="alert('Hi'); out.textContent += prompt('Name?', 'x')">Name</button>${OUT}`,
      ...[tap("Ask"), out("false"), tap("Ask"), see("Sure?"), tap("OK"), out("falsetrue")],
      ...[tap("Name"), type("Ada", "Name?"), tap("OK"), out("falsetrueAda")],
    );
    expect(steps[2].note).toBe(`The browser's dialog "Sure?" was answered with Cancel.`);
  });
});

describe("typing", () => {
  const form = `<form oninput="out.textContent = JSON.stringify([...new FormData(this).values()]) + note.innerText">
    <label>Name <input name="a" value="old"></label><input name="b" type="date"><input name="c" type="number" value="1">
    <input name="d" id="fixed" readonly><div id="note" contenteditable>old</div></form><button>Go</button>${OUT}`;

  test("it replaces a value, in any kind of field", async () => {
    await passes(
      form,
      ...[
        type("Zoë 東京 👍", "Name"),
        type("2030-01-31", "[name=b]"),
        type("4.5", "[name=c]"),
        type("new", "#note"),
      ],
      out('["Zoë 東京 👍","2030-01-31","4.5",""]new'),
      ...[tap("Name"), type(""), out('["","2030')],
    );
    expect(await failureOf(type("soon", "[name=b]"))).toContain("only a value such as 2030-01-31");
    expect(await failureOf(type("many", "[name=c]"))).toContain("only a number");
    expect(await failureOf(type("x", "#fixed", BRIEFLY))).toContain('"#fixed" is read-only');
    expect(await failureOf(type("x", "Go"))).toContain('"Go" takes no text');
    expect((await onPage(form, type("x", undefined, BRIEFLY))).failure).toContain("No field has the focus");
  });

  test("a password reaches the page and no file", async () => {
    const secret = "zq-marker-7731";
    await passes(
      `<input type="password" oninput="out.textContent = 'got ' + value">${OUT}`,
      type(secret, "css=input"),
      out(secret.slice(3)),
    );
    expect(await failureOf(see("#out", { contains: "other", ...BRIEFLY }))).toContain('"got ‹secret 1›"');
    expect(await failureOf(see(`got ${secret}`), see("got", BRIEFLY))).toMatch(/^After.*"got ‹secret 1›"/);
    expect(space.filesHolding(secret).filter((path) => path.startsWith(space.home))).toEqual([]);
  });
});

test("measure counts from the start of an action or of a wait", async () => {
  const measure = (action, label, maxSeconds) => on("measure", { name: "m", action, label, maxSeconds });
  const html = `<input oninput="setTimeout(() => (a.hidden = false), 200); setTimeout(() => (b.hidden = false), 600)">
    <p id="a" hidden>A</p><p id="b" hidden>B</p>`;
  const { steps } = await passes(
    html,
    measure(type("x", "css=input"), "#a"),
    measure(on("wait_for", { label: "#b" }), "#b"),
  );
  expect(steps[1].measuredMs).toBeGreaterThanOrEqual(200);
  expect(steps[2].measuredMs).toBeGreaterThan(0);
  expect((await onPage(html, measure(type("x", "css=input"), "#a", 0.1))).failure).toMatch(
    /^m: .* exceeded 0.1s max/,
  );
});

test("a screenshot is the whole page at its real size", async () => {
  const { last } = await passes(`<body style="margin: 0">${FAR}`, on("screenshot", { name: "all" }));
  const png = readFileSync(join(dirname(session.journalPath), "frames", last.picture.frame));
  expect([png.readUInt32BE(20), last.picture.pixels.h]).toEqual([3000, 3000]);
});

test("ordinary labels heed last, contains and a time limit", async () => {
  const row = (word) => `<p><button onclick="out.textContent = 'Chose ${word}'">Open</button></p>`;
  const plain = (step, seek) => ({ ...step, seek });
  await passes(
    row("one") + row("two") + OUT,
    plain(tap("Open"), { last: true }),
    plain(see("Chose"), { contains: "two" }),
    plain(miss("Chose"), { contains: "one" }),
  );
  expect(await failureOf(plain(see("Chose"), { contains: "one", ...BRIEFLY }))).toMatch(
    /^After 0.1 s: "Chose" does not contain "one"/,
  );
  expect((await play([see("#out")], "sim")).failure).toContain("Only a browser has selectors");
});

test("a check of a state fails on a control that is in another", async () => {
  const ticked = (seek) => on("assert_visible", { label: "News", state: "checked" }, seek);
  const html = `<label><input type="checkbox"> News</label>`;
  expect((await onPage(html, ticked(BRIEFLY))).failure).toContain('"News" is not checked. It is unchecked.');
  expect((await onPage(html, tap("News"), ticked())).failure).toBeUndefined();
});

test("all of that replays with no browser", async () => {
  await session.close();
  const { stdout } = await space.reprise("replay", session.runId);
  expect(stdout).toContain("no divergence");
});
