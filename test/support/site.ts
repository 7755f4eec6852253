import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, normalize } from "node:path";
import { fileURLToPath } from "node:url";

const contentTypes = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
};

/** Lets a page do anything but ask another host. */
export const ownHostOnly = {
  "content-security-policy":
    "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'self'",
};

/**
 * Serves a folder on loopback. `routes` maps a path to a request handler that answers in place
 * of a file, and `headers` go with every file.
 */
export async function serve(folder, { routes = {}, headers = {} } = {}) {
  const server = createServer(async (request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    if (Object.hasOwn(routes, pathname)) return routes[pathname](request, response);
    try {
      const path = normalize(decodeURIComponent(pathname.replace(/\/$/, "/index.html")));
      const body = await readFile(join(folder, path));
      const type = contentTypes[extname(path)] ?? "application/octet-stream";
      response.writeHead(200, { "content-type": type, ...headers }).end(body);
    } catch {
      response.writeHead(404, { "content-type": "text/plain" }).end("Not found");
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve(undefined));
        server.closeAllConnections();
      }),
  };
}

export function serveTodoMvc() {
  const folder = new URL("../../node_modules/todomvc/examples/vanillajs", import.meta.url);
  return serve(fileURLToPath(folder), { headers: ownHostOnly });
}

export const labFolder = fileURLToPath(new URL("../fixtures/lab/site", import.meta.url));

/** A script that never ends, like that of frozen.html, but leaves the processor to other tests. It needs `labRoutes`. */
export const FREEZE =
  "for (;;) try { const slow = new XMLHttpRequest(); slow.open('GET', '/slow-answer', false); slow.send(); } catch {}";

export const labRoutes = {
  "/stalled.html": (_request, response) =>
    response
      .writeHead(200, { "content-type": "text/html" })
      .end(`<!doctype html><title>Stalled</title><button onclick="${FREEZE}">Freeze</button>`),
  "/slow-answer": (_request, response) => setTimeout(() => response.end("Fetch done"), 400),
  "/no-answer": () => {},
  "/bare-error": (_request, response) => response.writeHead(500).end(),
  "/endless-answer": (_request, response) =>
    response.writeHead(200, { "content-type": "text/html" }).write("<!doctype html>"),
};

export function serveLab() {
  return serve(labFolder, { routes: labRoutes, headers: ownHostOnly });
}
