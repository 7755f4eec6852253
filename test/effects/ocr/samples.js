// Pictures whose true labels are known, and the score of a reading. The tests and the benchmark share them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";

const { signal } = new AbortController();

export const settings = {
  backend: "auto",
  languages: ["en-US"],
  fast: false,
  correction: true,
  minImageWidth: 600,
  yoloConfidence: 0.3,
};

/** Decodes a picture, after shrinking it to `width` and passing it through JPEG where asked. */
export async function bitmapOf(bytes, { width, jpeg } = {}) {
  let image = width ? sharp(bytes).resize({ width }) : sharp(bytes);
  if (jpeg) image = sharp(await image.jpeg({ quality: 80 }).toBuffer());
  const { data, info } = await image.ensureAlpha().raw().toBuffer({ resolveWithObject: true });
  return { width: info.width, height: info.height, data };
}

const plain = (text) =>
  text
    .normalize("NFD")
    .replace(/\p{M}/gu, "")
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/…/g, "...");
const centreOf = ({ x, y, w, h }) => ({ x: Math.floor(x + w / 2), y: Math.floor(y + h / 2) });
const holds = (box, { x, y }) => x >= box.x && x < box.x + box.w && y >= box.y && y < box.y + box.h;

/** The labels that no element says exactly (but for accents and the form of quotes) with its centre in their box. */
export function missedLabels(screen, labels) {
  return labels.filter(({ text, box }) => {
    const inside = screen.elements.filter((one) => one.role !== "icon" && holds(box, centreOf(one.box)));
    const said = inside.map((one) => plain(one.text));
    // A wrapped paragraph comes as one element a line.
    return !said.includes(plain(text)) && said.join(" ") !== plain(text);
  });
}

/** Screenshots in a folder with a labels.json: for each file, texts and their centres as shares of its size. */
export async function labelledSamples(folder) {
  const files = Object.entries(JSON.parse(readFileSync(join(folder, "labels.json"), "utf8")));
  return Promise.all(
    files.map(async ([name, labels]) => {
      const bytes = readFileSync(join(folder, name));
      const { width, height } = await sharp(bytes).metadata();
      const size = { w: 390, h: Math.round((390 * height) / width) };
      const boxAt = ({ x, y }) => ({ x: x * size.w - 12, y: y * size.h - 7, w: 24, h: 14 });
      return {
        name,
        bytes,
        size,
        phone: true,
        labels: labels.map((label) => ({ text: label.text, box: boxAt(label) })),
      };
    }),
  );
}

/** Walks a simulated phone through every screen that its rows and tabs lead to, and its own screens. */
export async function simulatorSamples(target) {
  const samples = [];
  const act = (action) => target.act(action, signal);
  const look = () => target.observe(3000, signal);
  const key = (name, ...modifiers) => act({ kind: "key", key: name, modifiers });
  const type = (text) => act({ kind: "type", text });
  const tap = async (text) =>
    act({ kind: "tap", at: centreOf((await look()).elements.findLast((one) => one.text === text).box) });

  async function keep(name) {
    const truth = await look();
    const labels = truth.elements
      .filter(({ role, text, state }) => text && role !== "image" && !state?.includes("filled"))
      .flatMap(({ role, text, value, box }) => {
        if (role === "slider") return [];
        return [{ text: (role === "field" && value) || text, box }];
      });
    const { bytes } = await (await target.capture(signal)).encode();
    samples.push({ name, bytes, size: truth.size, phone: true, labels, truth });
    return truth;
  }

  async function crawl(app) {
    const { title, elements } = await look();
    if (samples.some(({ name }) => name === `${app} ${title}`)) return;
    await keep(`${app} ${title}`);
    for (const { text } of elements.filter(({ role }) => role === "row")) {
      if (!(await look()).elements.some((one) => one.text === text)) continue;
      await tap(text);
      if ((await look()).title === title) continue;
      await crawl(app);
      if ((await look()).title !== title) await act({ kind: "back" });
    }
  }

  await keep("home");
  await key("3", "command");
  await keep("Spotlight");
  await type("Se");
  await keep("Spotlight, typed");
  await act({ kind: "launch", name: "Settings" });
  await crawl("Settings");
  await tap("General");
  await tap("Reset Network Settings");
  await keep("Settings dialog");
  await tap("Cancel");
  await act({ kind: "back" });
  await act({ kind: "scroll", direction: "up", toward: "" });
  await keep("Settings, scrolled");
  await act({ kind: "launch", name: "Messages" });
  await crawl("Messages");
  await tap("Alice");
  await tap("Message");
  await keep("Messages, focused");
  await type("See you at 10:30");
  await keep("Messages, typed");
  await act({ kind: "launch", name: "Shop" });
  await keep("Shop Welcome");
  await tap("Email");
  await type("robin@example.com");
  await keep("Shop, address typed");
  await tap("Password");
  await type("hunter22");
  await keep("Shop, password typed");
  await key("return");
  await crawl("Shop");
  for (const label of ["Enamel Mug", "Add to Cart", "Cart", "Checkout", "Place Order", "Confirm"]) {
    await tap(label);
    await keep(`Shop after ${label}`);
  }
  await key("2", "command");
  await keep("App Switcher");
  return samples;
}

/** What a Playwright page shows, with each line of each text node as a label. */
export async function pageSample(page, name) {
  const labels = await page.evaluate(() => {
    const found = [];
    const walker = document.createTreeWalker(
      document.querySelector("dialog[open]") ?? document.body,
      NodeFilter.SHOW_TEXT,
    );
    const shows = (element, { x, y, width, height }) =>
      width > 0 &&
      y >= 0 &&
      y + height <= innerHeight &&
      x + width <= innerWidth &&
      element.checkVisibility({ opacityProperty: true });
    for (let node; (node = walker.nextNode());) {
      const lines = [];
      for (const { 0: word, index } of node.data.matchAll(/\S+/g)) {
        const range = new Range();
        range.setStart(node, index);
        range.setEnd(node, index + word.length);
        const rect = range.getBoundingClientRect();
        if (!shows(node.parentElement, rect)) continue;
        const line = lines.at(-1);
        if (line?.box.y !== rect.y)
          lines.push({ text: word, box: { x: rect.x, y: rect.y, w: rect.width, h: rect.height } });
        else
          Object.assign(line, {
            text: `${line.text} ${word}`,
            box: { ...line.box, w: rect.right - line.box.x },
          });
      }
      found.push(...lines);
    }
    for (const input of document.querySelectorAll("input:is([type=text], [type=email], :not([type]))")) {
      const { x, y, width, height } = input.getBoundingClientRect();
      const text = input.value || input.placeholder;
      if (text && shows(input, { x, y, width, height }))
        found.push({ text, box: { x, y, w: width, h: height } });
    }
    return found;
  });
  const { width, height } = page.viewportSize();
  const bytes = await page.screenshot({ caret: "hide" });
  return { name, bytes, size: { w: width, h: height }, phone: false, labels };
}

/** A page with the parts of most applications. */
export function dashboard({ font, dark, pixels = 14 }) {
  const [paper, card, ink, faint, line, link] = dark
    ? ["#111418", "#1e232a", "#eceff3", "#8b949e", "#39414b", "#58a6ff"]
    : ["#f5f6f8", "#ffffff", "#1c1e21", "#80868b", "#d5d9de", "#0b62d6"];
  const rows = [
    ["Invoice 2041", "Harbour Freight", "$1,280.50", "Paid"],
    ["Invoice 2042", "Quill & Ledger", "$96.00", "Overdue"],
    ["Refund 77", "Maple Yard", "$7.25", "Draft"],
  ];
  return `<!doctype html><meta charset="utf-8"><style>
    body { margin: 0; padding: 12px 16px; background: ${paper}; color: ${ink}; font: ${pixels}px/1.45 ${font} }
    nav { display: flex; gap: 20px } a { color: ${link} } small { color: ${faint} }
    section { background: ${card}; border: 1px solid ${line}; border-radius: 8px; padding: 12px; margin: 12px 0 }
    button, input { font: inherit; padding: 7px 12px; border-radius: 6px; border: 1px solid ${line}; background: ${card}; color: ${ink} }
    td { padding: 5px 18px 5px 0; border-bottom: 1px solid ${line}; white-space: nowrap } table { border-collapse: collapse }
    .filled { border: 0; color: #fff } .bare { border: 0; padding: 7px 6px; color: ${link} }
    footer { position: fixed; inset: auto 0 6px; display: flex; justify-content: space-around; font-size: 11px; color: ${faint} }
  </style>
  <nav><span>Overview</span><span>Billing</span><span>Team</span><a href="#">Sign out</a></nav>
  <h1>Quarterly report</h1><small>Updated 6 minutes ago</small>
  <section><table>${rows.map((row) => `<tr><td>${row.join("<td>")}`).join("")}</table></section>
  <section><p><input placeholder="Search projects"> <input value="kim.lee@mail.example.org" size="26"></p>
  <p><label><input type="checkbox" checked> Email me weekly</label> <label><input type="radio"> Never</label></p>
  <p><button class="filled" style="background: #1a73e8">Save changes</button>
  <button class="filled" style="background: #d93025">Delete</button> <button>Cancel</button></p>
  <button class="bare">Edit</button> <button class="bare">Copy</button> <button class="bare">Share</button></section>
  <p>Payments are taken on the first working day of each month.</p>
  <footer><span>Home</span><span>Library</span><span>Inbox</span><span>Profile</span></footer>`;
}

/** The lab site, TodoMVC and the dashboard in several fonts, on a desktop and on a phone. */
export async function browserSamples(
  browser,
  { lab, todoMvc },
  fonts = ["Liberation Sans", "DejaVu Sans", "Liberation Serif"],
) {
  const samples = [];
  const windows = [
    { viewport: { width: 1280, height: 720 }, deviceScaleFactor: 1 },
    { viewport: { width: 390, height: 844 }, deviceScaleFactor: 2 },
  ];
  for (const window of windows) {
    const page = await browser.newPage(window);
    const keep = async (name) => samples.push(await pageSample(page, `${name} at ${window.viewport.width}`));
    for (const name of ["index", "form", "lookalikes", "long-list", "documents", "dialog"]) {
      await page.goto(`${lab}${name}.html`);
      if (name === "dialog") await page.getByText("Ask").click();
      await keep(`lab ${name}`);
    }
    await page.goto(todoMvc);
    for (const todo of ["Buy milk", "Walk the dog"]) {
      await page.fill("#new-todo", todo);
      await page.keyboard.press("Enter");
    }
    await keep("TodoMVC");
    for (const font of fonts) {
      for (const dark of [false, true]) {
        await page.goto("about:blank");
        await page.setContent(dashboard({ font: `"${font}"`, dark }));
        await keep(`${font}, ${dark ? "dark" : "light"}`);
      }
    }
    await page.close();
  }
  return samples;
}
