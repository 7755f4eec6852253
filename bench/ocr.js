// How many labels are read from pixels, and what a first, a changed and a repeated look cost.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { createScreenReader } from "../dist/effects/ocr/index.js";
import { createSimTarget } from "../dist/effects/targets/sim/index.js";
import { findBrowser } from "../dist/effects/targets/web/find-browser.js";
import {
  bitmapOf,
  browserSamples,
  labelledSamples,
  missedLabels,
  settings,
  simulatorSamples,
} from "../test/effects/ocr/samples.js";
import { median, report, sum, timed } from "./report.js";
import { inFolder } from "./servers.js";

const { signal } = new AbortController();
const near = (path) => fileURLToPath(new URL(path, import.meta.url));

async function pages() {
  const executablePath = findBrowser(process.env.REPRISE_BROWSER_PATH);
  if (!executablePath) return [];
  const browser = await chromium.launch({ executablePath });
  try {
    const address = (path) => pathToFileURL(near(path)).href;
    return await browserSamples(browser, {
      lab: address("../test/fixtures/lab/site/"),
      todoMvc: address("../node_modules/todomvc/examples/vanillajs/index.html"),
    });
  } finally {
    await browser.close();
  }
}

async function screenshots() {
  const folder = process.env.REPRISE_BENCH_SCREENS ?? near("../../shared/corpus/screens");
  return existsSync(join(folder, "labels.json")) ? labelledSamples(folder) : [];
}

/** Each picture gets a reader that has seen nothing, with its engine already loaded. */
async function measure(sample, options) {
  const reader = createScreenReader(settings);
  await reader.checkHealth();
  const bitmap = await bitmapOf(sample.bytes, options);
  const look = () => timed(() => reader.read(bitmap, sample, signal));
  const before = process.cpuUsage();
  const first = await look();
  const { user, system } = process.cpuUsage(before);
  const repeated = await look();
  bitmap.data[0] ^= 1;
  const changed = await look();
  await reader.close();
  return {
    labels: sample.labels.length,
    missed: missedLabels(first.value, sample.labels).length,
    first: first.ms,
    processor: (user + system) / 1000,
    changed: changed.ms,
    repeated: repeated.ms,
  };
}

export default async function () {
  let phone;
  await inFolder(async (folder) => {
    phone = await simulatorSamples(
      createSimTarget({ type: "sim" }, { folder, mask: (text) => text, checkApp() {} }),
    );
  });
  const real = await screenshots();
  const sets = [
    ["simulator, 780 px", phone, {}, 0.95],
    ["simulator, 390 px", phone, { width: 390 }, 0.95],
    ["pages in Chromium", await pages(), {}, 0.9],
    ["screenshots", real, {}, 0.95],
    ["screenshots, 390 px", real, { width: 390 }, 0.85],
    ["screenshots, 390 px JPEG", real, { width: 390, jpeg: true }, 0.85],
  ];
  const [accuracy, speed] = [[], []];
  for (const [name, samples, options, least] of sets) {
    if (samples.length === 0) {
      console.log(`Skipping ${name}: there are none here.`);
      continue;
    }
    const results = [];
    for (const sample of samples) results.push(await measure(sample, options));
    const all = (key) => results.map((result) => result[key]);
    const [labels, missed] = [sum(all("labels")), sum(all("missed"))];
    accuracy.push({
      cells: [name, `${samples.length}`, `${labels - missed} of ${labels}`],
      ratio: 1 - missed / labels,
      goal: { least },
    });
    speed.push({
      cells: [
        name,
        ...["first", "processor", "changed", "repeated"].map((key) => median(all(key)).toFixed(0)),
      ],
      ratio: median(all("repeated")) / median(all("first")),
      goal: { most: 0.1 },
    });
  }
  report("Labels read exactly, with a point on them", ["", "pictures", "labels"], accuracy);
  report(
    "The median frame, in ms",
    ["", "first look", "its processor time", "one pixel changed", "repeated"],
    speed,
  );
}
