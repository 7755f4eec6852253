import { expect, onTestFinished, test } from "vitest";
import { drive, PATIENT_MS, servePages, signal, texts, useBrowser, webTarget } from "./harness.js";

const web = useBrowser();

test("faults are kept over pages, frames and popups, without the browser's echoes", async () => {
  const closed = await servePages();
  await closed.close();
  const { url } = web.site;
  const frame = web.site.elsewhere(`<script>throw new TypeError("in a frame")</script>`);
  const popup = web.site.page(`<script>Promise.reject(new Error("in a popup"))</script>`);
  await web.show(`<script src="/gone.js"></script><img src="/gone.png"><iframe src="${frame}"></iframe>
    <script>
      console.error("said", 1); console.error("said", 1); console.warn("mild");
      fetch("${closed.url}", { method: "POST" }).catch(() => {});
      const stop = new AbortController(); fetch("/no-answer", stop).catch(() => {}); stop.abort();
    </script><button onclick="window.open('${popup}')">Open</button>`);
  await web.tap("Open");
  await web.show(
    `<button onclick="alert(1); setTimeout(() => { throw new Error('late') }, 100)">Go</button>`,
  );
  await web.tap("Go", 0);
  const faults = await web.target.pageFaults(signal);
  expect(faults.map(({ kind, text }) => `${kind}: ${text}`).sort()).toEqual([
    `connection: net::ERR_CONNECTION_REFUSED POST ${closed.url}`,
    "console: said 1",
    "exception: Error: in a popup",
    "exception: Error: late",
    "exception: TypeError: in a frame",
    `response: 404 GET ${url}gone.js`,
  ]);

  await web.show(
    `<script>for (let i = 0; i < 210; i++) console.error(i, "word ".repeat(i < 2 ? 999 : 0))</script>`,
  );
  const logged = (await web.target.pageFaults(signal)).filter(({ kind }) => kind === "console");
  expect([logged.length, logged.at(-1).text]).toEqual([201, expect.stringContaining("More than 200")]);
  expect(logged[1].text.length).toBeLessThan(2002);
});

test("textOf waits for the one match, and gives its rendered text", async () => {
  await web.show(`<p>a</p><p>b</p><script>
    setTimeout(() => document.body.insertAdjacentHTML("beforeend", "<div data-test=sum>1<br>2<i hidden>3</i></div>"), 600)
  </script>`);
  expect(await web.target.textOf("sum", PATIENT_MS, signal)).toBe("1\n2");
  await expect(web.target.textOf("sun", 50, signal)).rejects.toThrow(
    'Nothing matches "sun". The nearest are "sum"',
  );
  await expect(web.target.textOf("css=p", PATIENT_MS, signal)).rejects.toThrow('2 elements match "css=p"');
});

test("a warmed browser opens its first page only at first use, and a missing one fails then", async () => {
  const missing = webTarget({ browserPath: "/nowhere/browser" });
  missing.warm();
  await expect(drive(missing).look()).rejects.toThrow("There is no browser");

  const target = webTarget({ url: web.site.page("<p style='height: 900px'>First</p>"), scale: 2 });
  onTestFinished(() => target.close());
  target.warm();
  await expect.poll(() => target.status().state, { timeout: PATIENT_MS }).toBe("connected");
  expect(texts(await drive(target).look())).toEqual(["First"]);
  const { pixels, size } = await target.captureWhole(signal);
  expect([pixels.w, size.w, size.h > 900]).toEqual([1600, 800, true]);
});
