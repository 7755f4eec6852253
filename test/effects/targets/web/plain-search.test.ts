import fc from "fast-check";
import { expect, test } from "vitest";
import { locatorOf } from "../../../../src/effects/targets/web/locate.js";
import { createPlainNames } from "../../../../src/effects/targets/web/page/plain-names.js";
import { createPlainSearch } from "../../../../src/effects/targets/web/page/plain-search.js";
import { createPlain } from "../../../../src/effects/targets/web/page/plain.js";
import { createTree } from "../../../../src/effects/targets/web/page/tree.js";
import { selectorKind } from "../../../../src/model/match.js";
import { isSoak } from "../../../support/soak.js";
import { signal, useBrowser } from "./harness.js";

const web = useBrowser();

const SEARCH = `(() => {
  const tree = (${createTree})({}, (${createPlain})());
  return (${createPlainSearch})(tree, (${createPlainNames})(tree)).search;
})()`;
const STYLE = `<style>
  .pre::before { content: "Go" } .post::after { content: "on"; display: block } .count::after { content: counter(a) }
  .unseen { visibility: hidden } .block { display: block } .bare { display: contents }
</style>`;
const LABELS = ["Go", "on", "Go on", "Goon", " Go  on ", "Submit"];
const CSS = [".pre", "#a > span, *[title=Go]", "[data-test='Go on'] + *", "#b .post", ".pre:visible", "> *"];

const word = fc.constantFrom("Go", "on", " Go", "on ", "Go on", "Go&nbsp;on", "G&shy;o", "&shy;", " ");
const worded = (name) => word.map((text) => `${name}="${text}"`);
const often = (arbitrary) => ({ arbitrary, weight: 12 });
const seldom = (...values) => ({ arbitrary: fc.constantFrom(...values), weight: 1 });
const attribute = fc.oneof(
  often(fc.constantFrom("aria-label", "title", "alt", "value", "placeholder", "data-test").chain(worded)),
  often(
    fc.constantFrom(...["pre", "post", "unseen", "block"].map((name) => `class=${name}`), "id=a", "id=b"),
  ),
  often(fc.constantFrom("hidden", "aria-hidden=true", "role=button", "role=link", "role=tab", "for=a")),
  seldom("aria-labelledby='a b'", "aria-labelledby=b", "aria-owns=b", "class=count", "class=bare"),
  seldom("role=none", "role='odd button'", "role=img", "role=textbox"),
);
const tag = fc.oneof(
  often(fc.constantFrom("button", "a href=#", "a", "label", "form")),
  often(fc.constantFrom("span", "div", "b", "h2", "p", "em", "svg")),
  often(fc.constantFrom("img", "br", "input type=submit", "input type=button", "input name=children")),
  seldom("input type=image", "input type=file", "details", "fieldset", "my-part", "select", "style", "title"),
);
const { markup } = fc.letrec((tie) => ({
  markup: fc
    .array(fc.oneof({ maxDepth: 3 }, word, word, tie("element"), tie("element")), {
      minLength: 1,
      maxLength: 2,
    })
    .map((parts) => parts.join("")),
  element: fc
    .tuple(tag, fc.array(attribute, { maxLength: 2 }), tie("markup"))
    .map(([start, attributes, inner]) => {
      const [name] = start.split(" ");
      // Playwright itself throws at an input within SVG.
      if (name === "svg" && inner.includes("<input")) return "";
      return `<${start} ${attributes.join(" ")}>${/^(img|br|input)$/.test(name) ? "" : `${inner}</${name}>`}`;
    }),
}));

/** Each selector's hits by both ways of searching, as places in the document. Ours are null where it will not say. */
async function searchBothWays(html, selectors) {
  const { page } = (await web.target.started(signal)).front;
  await page.evaluate(`document.body.innerHTML = ${JSON.stringify(STYLE + html)}; window.search ??= ${SEARCH};
    window.placesOf = (hits) => hits?.map((hit) => [...document.querySelectorAll("*")].indexOf(hit)) ?? null; 0`);
  const asked = selectors.map((selector) => [selector, selectorKind(selector) === "label"]);
  const ours = await page.evaluate(
    (all) => all.map((each) => globalThis.placesOf(globalThis.search(...each))),
    asked,
  );
  const theirsFor = (selector) => locatorOf(page, selector).evaluateAll((hits) => globalThis.placesOf(hits));
  return Promise.all(
    selectors.map(async (selector, index) => ({
      selector,
      ours: ours[index],
      theirs: ours[index] && (await theirsFor(selector)),
    })),
  );
}

test(
  "whatever the page's agent finds by itself is what Playwright finds",
  async () => {
    await web.show("");
    let found = 0;
    const numRuns = isSoak ? 1500 : 30;
    await fc.assert(
      fc.asyncProperty(fc.array(markup, { minLength: 4, maxLength: 6 }), async (parts) => {
        for (const { selector, ours, theirs } of await searchBothWays(parts.join(""), [...LABELS, ...CSS])) {
          expect(ours, selector).toEqual(theirs);
          if (ours?.length) found++;
        }
      }),
      { seed: 9, numRuns },
    );
    // Or the two might agree only on finding nothing.
    expect(found).toBeGreaterThan(numRuns);
  },
  isSoak ? 900_000 : undefined,
);

test("a name of invisible signs alone is still the name", async () => {
  await web.show("");
  const html = `<button aria-label="&shy;"><img alt="Go"></button><a href="#" title="Go">&#8203;</a>`;
  expect(await searchBothWays(html, ["Go"])).toEqual([{ selector: "Go", ours: [], theirs: [] }]);
});

test.each([
  ["a shadow tree", `<div id="host"></div><img src="" onerror="host.attachShadow({ mode: 'open' })">`],
  ["a name taken from elsewhere", `<button aria-labelledby="b"></button><p id="b">Go</p>`],
  ["a field within a link", `<a href="#"><input value="Go"></a>`],
])("with %s, the search is left to Playwright", async (_, html) => {
  await web.show("");
  const { page } = (await web.target.started(signal)).front;
  await searchBothWays(html, []);
  await page.waitForFunction(() => !globalThis.host || globalThis.host.shadowRoot);
  expect(await page.evaluate(() => globalThis.search("Go", true))).toBeUndefined();
});
