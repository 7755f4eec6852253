import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join, normalize } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

export const inRepository = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

/** Lends `work` a temporary folder. */
export async function inFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), "reprise-bench-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Starts an MCP server with `folder` as its home, and lends `work` a function that calls its tools, and the client. */
export async function withServer(folder, args, work, variables = {}) {
  const { PATH, REPRISE_BROWSER_PATH = "" } = process.env;
  const env = { PATH, REPRISE_BROWSER_PATH, HOME: folder, ...variables };
  const client = new Client({ name: "reprise-bench", version: "1" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd: folder, env }));
  try {
    return await work(async (name, values = {}) => {
      const { content, isError } = await client.callTool({ name, arguments: values });
      const text = content.flatMap((item) => item.text ?? []).join("\n");
      if (isError) throw new Error(`${name} failed: ${text}`);
      return text;
    }, client);
  } finally {
    await client.close();
  }
}

export const reprise = (target) => [inRepository("bin/reprise.js"), "--yolo", "--target", target];

/** Serves a folder on loopback, to pages that may ask no other host. `?delay=100` makes an answer late. */
export async function withSite(folder, work) {
  const types = { ".html": "text/html; charset=utf-8", ".css": "text/css", ".js": "text/javascript" };
  const server = createServer(async (request, response) => {
    const delayMs = /\?delay=(\d+)/.exec(request.url)?.[1];
    if (delayMs) await sleep(Number(delayMs));
    const path = normalize(request.url.replace(/\?.*/, "").replace(/\/$/, "/index.html"));
    try {
      const body = readFileSync(join(folder, path));
      response.setHeader("content-security-policy", "default-src 'self' 'unsafe-inline' 'unsafe-eval' data:");
      response.setHeader("content-type", types[extname(path)] ?? "application/octet-stream").end(body);
    } catch {
      response.writeHead(404).end();
    }
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  try {
    return await work(`http://127.0.0.1:${server.address().port}/`);
  } finally {
    server.close().closeAllConnections();
  }
}
