import { join } from "node:path";
import { chromium } from "playwright-core";
import { describe, expect, it, onTestFinished } from "vitest";
import { findBrowser } from "../../../src/effects/targets/web/find-browser.js";
import { hasBrowser } from "../../support/browser.js";
import { corpus, hasCorpus } from "../../support/needs.js";
import { bitmapOf, dashboard, labelledSamples, missedLabels, pageSample } from "./samples.js";
import { hasTesseract, signal, startReader, textsOf } from "./support.js";

const installed = await hasTesseract();

async function expectRead(samples, share, options = {}) {
  const reader = startReader();
  const missed = [];
  for (const sample of samples) {
    missed.push(
      ...missedLabels(
        await reader.read(await bitmapOf(sample.bytes, options), sample, signal),
        sample.labels,
      ),
    );
  }
  const { length } = samples.flatMap(({ labels }) => labels);
  expect(1 - missed.length / length, JSON.stringify(missed)).toBeGreaterThanOrEqual(share);
}

describe.skipIf(!installed || !hasCorpus())("real iPhone screenshots", () => {
  it.each([
    [0.95, {}],
    [0.85, { width: 390 }],
    [0.85, { width: 390, jpeg: true }],
  ])("have at least %f of their labels read, as %j", async (share, options) => {
    await expectRead(await labelledSamples(join(corpus, "screens")), share, options);
  });
});

describe.skipIf(!installed || !hasBrowser())("pages in Chromium", () => {
  async function openPage() {
    const browser = await chromium.launch({ executablePath: findBrowser(process.env.REPRISE_BROWSER_PATH) });
    onTestFinished(() => browser.close());
    return browser.newPage({ viewport: { width: 1280, height: 720 } });
  }

  it("have their labels read, light and dark, in several fonts", async () => {
    const page = await openPage();
    const samples = [];
    for (const [font, dark] of [
      ["Liberation Sans", false],
      ["DejaVu Sans", true],
      ["Liberation Serif", false],
    ]) {
      await page.setContent(dashboard({ font, dark }));
      samples.push(await pageSample(page, font));
    }
    await expectRead(samples, 0.97);
  });

  it("have their fields read the same with a caret as without", async () => {
    const page = await openPage();
    const reader = startReader();
    await page.setContent(`<style>input { font: 16px Liberation Sans; padding: 6px; caret-animation: manual }</style>
      <p><input placeholder="Email"><p><input value="robin@example.com"><p><input value="Bill"><p><input type="password" value="secret">`);
    for (const input of await page.locator("input").all()) {
      await input.press("End");
      const bitmap = await bitmapOf(await page.screenshot({ caret: "initial" }));
      const screen = await reader.read(bitmap, { size: { w: 1280, h: 720 }, phone: false }, signal);
      expect(textsOf(screen)).toEqual(["Email", "robin@example.com", "Bill", "••••••"]);
    }
  });
});
