import { tmpdir } from "node:os";
import { afterAll, beforeAll } from "vitest";
import { createWebTarget } from "../../../../src/effects/targets/web/index.js";
import { touchPoint } from "../../../../src/model/screen.js";
import { labFolder, labRoutes, serve } from "../../../support/site.js";

export const signal = new AbortController().signal;

/** Far above what any page here needs, so that a slow machine changes no outcome. */
export const PATIENT_MS = 20_000;

export const texts = (screen) => screen.elements.map((element) => element.text);
export const lines = (screen) => screen.elements.map((element) => `${element.role} ${element.text}`);
export const find = (screen, text) => screen.elements.find((element) => element.text === text);
export const covers = (screen) =>
  Object.fromEntries((screen.covered ?? []).map(({ text, by }) => [text, by]));

export function webTarget(spec = {}, host = {}) {
  const browserPath = process.env.REPRISE_BROWSER_PATH;
  return createWebTarget(
    { type: "web", headless: true, size: { w: 800, h: 600 }, scale: 1, browserPath, ...spec },
    { folder: tmpdir(), mask: (text) => text, checkApp() {}, ...host },
  );
}

/** Short ways to act on a target. Each resolves with the settled screen. */
export function drive(target) {
  const look = (settleMs = PATIENT_MS) => target.observe(settleMs, signal);
  const act = async (action, settleMs) => {
    await target.act(action, signal);
    return look(settleMs);
  };
  return {
    target,
    look,
    act,
    open: (url, settleMs) => act({ kind: "open", url }, settleMs),
    type: (text) => act({ kind: "type", text }),
    key: (key, ...modifiers) => act({ kind: "key", key, modifiers }),
    scroll: (direction, toward = "") => act({ kind: "scroll", direction, toward }),
    async tap(text, settleMs) {
      const screen = await look(0);
      const element = find(screen, text);
      if (!element) throw new Error(`No "${text}" among ${JSON.stringify(texts(screen))}`);
      return act({ kind: "tap", at: touchPoint(element) }, settleMs);
    },
  };
}

/** The Lab site, which also serves any page that a test writes. */
export async function servePages() {
  const routes = { ...labRoutes };
  const site = await serve(labFolder, { routes });
  function page(html, headers = {}) {
    const path = `page-${Object.keys(routes).length}`;
    routes[`/${path}`] = (_request, response) =>
      response
        .writeHead(200, { "content-type": "text/html; charset=utf-8", ...headers })
        .end(`<!doctype html>${html}`);
    return site.url + path;
  }
  // The same server under another name is another site, which gets a process of its own.
  return { ...site, page, elsewhere: (html) => page(html).replace("127.0.0.1", "localhost") };
}

/** One browser on the Lab site for all the tests of a file. */
export function useBrowser(spec = {}) {
  const web = {};
  beforeAll(async () => {
    const site = await servePages();
    Object.assign(web, drive(webTarget({ url: site.url, ...spec })), { site });
    web.show = (html, headers) => web.open(site.page(html, headers));
    web.visit = (path, settleMs) => web.open(site.url + path, settleMs);
  });
  afterAll(async () => {
    await web.target.close();
    await web.site.close();
  });
  return web;
}
