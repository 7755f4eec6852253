import type { IncomingHttpHeaders } from "node:http";
import type { Readable } from "node:stream";
import { codeOf, InputError, Refusal } from "../../model/errors.js";
import { tryJson } from "../../model/json.js";
import { soundsSecret } from "../../model/secret.js";
import { quote } from "../../model/text.js";

export const LARGEST_BODY_MB = 32;
const MOST_REDIRECTS = 10;
const REDIRECTS = [301, 302, 303, 307, 308];
const THIS_MACHINE = /^((.+\.)?localhost\.?|127(\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f\w\w:\w+\])$/;

export interface HttpRequest {
  method: string;
  url: string;
  headers?: Record<string, string>;
  body?: string;
  /** For all of it: every redirect, and the body. */
  timeoutMs: number;
  /** Throws to refuse. It gets the host's name without the port, of each redirect too. */
  checkHost: (host: string) => void;
  /** A redirect with this status is the answer, and is not followed. */
  expectStatus?: number;
  /** For HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY; by default, this process's. */
  env?: Record<string, string | undefined>;
}

interface Hop {
  method: string;
  url: URL;
  headers: Record<string, string>;
  body?: Buffer;
}

interface Reply {
  status: number;
  headers: IncomingHttpHeaders;
  body: Readable;
}

/** Messages name only an address's origin, since any other part may be a secret. */
export async function sendRequest(
  request: HttpRequest,
  signal: AbortSignal,
): Promise<{ status: number; body: string }> {
  const { timeoutMs, checkHost, expectStatus, env = process.env } = request;
  let hop = firstHop(request);
  signal.throwIfAborted();
  const stop = new AbortController();
  const abort = () => stop.abort();
  const timer = setTimeout(abort, timeoutMs);
  signal.addEventListener("abort", abort);
  const explain = (error: unknown): never => {
    signal.throwIfAborted();
    if (error instanceof Refusal) throw error;
    const late = `timed out after ${timeoutMs / 1000} s. If it is only slow, raise timeout_s.`;
    throw new Refusal(`The request to ${hop.url.origin} ${stop.signal.aborted ? late : causeOf(error)}`);
  };
  try {
    for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
      checkHost(hop.url.hostname);
      const reply = await send(hop, env, stop.signal).catch(explain);
      const { status, headers } = reply;
      if (!REDIRECTS.includes(status) || status === expectStatus || !headers.location)
        return { status, body: await textOf(reply, hop.url).catch(explain) };
      reply.body.on("error", () => {}).destroy();
      hop = nextHop(hop, status, String(headers.location));
    }
    throw new Refusal(
      `${hop.url.origin} redirects more than ${MOST_REDIRECTS} times. Look for a loop there.`,
    );
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", abort);
    abort();
  }
}

function webAddress(written: string, base?: URL): URL | undefined {
  const url = URL.canParse(written, base?.href) ? new URL(written, base) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}

function firstHop({ method, url: written, headers: given = {}, body }: HttpRequest): Hop {
  const url = webAddress(written);
  if (!url) throw new InputError("The url must be an http or https address, such as http://127.0.0.1:8080/.");
  const headers: Hop["headers"] = { accept: "*/*", "user-agent": "reprise" };
  if (body)
    headers["content-type"] = tryJson(body) === undefined ? "text/plain; charset=utf-8" : "application/json";
  if (url.username || url.password) {
    const bytes = `${url.username}:${url.password}`.replace(/%([\da-f]{2})/gi, (_, hex: string) =>
      String.fromCharCode(Number.parseInt(hex, 16)),
    );
    headers.authorization = `Basic ${btoa(bytes)}`;
    url.username = url.password = "";
  }
  for (const [name, value] of Object.entries(given)) {
    if (!/^[\w!#$%&'*+.^`|~-]+$/.test(name) || /(?!\t)\p{Cc}/u.test(value.trim()))
      throw new InputError(
        `The header ${quote(name)} cannot be sent. Give one word as its name, and one line as its value.`,
      );
    headers[name.toLowerCase()] = Buffer.from(value.trim()).toString("latin1");
  }
  const bytes = body === undefined ? undefined : Buffer.from(body);
  // Node would send the body of a GET or a DELETE with no length.
  if (bytes && !headers["transfer-encoding"]) headers["content-length"] = String(bytes.length);
  return { method, url, headers, body: bytes };
}

function nextHop(hop: Hop, status: number, location: string): Hop {
  const url = webAddress(Buffer.from(location, "latin1").toString(), hop.url);
  if (!url)
    throw new Refusal(
      `${hop.url.origin} redirects to what is not an http or https address. To check that, set expect_status: ${status}.`,
    );
  url.username = url.password = "";
  const becomesGet = status === 303 ? hop.method !== "HEAD" : status < 303 && hop.method === "POST";
  const isDropped = (name: string) =>
    (becomesGet && /^(content-|transfer-encoding)/.test(name)) ||
    (url.origin !== hop.url.origin && (/auth|cookie|session|^host$|-key$/.test(name) || soundsSecret(name)));
  const headers = Object.fromEntries(Object.entries(hop.headers).filter(([name]) => !isDropped(name)));
  return becomesGet ? { method: "GET", url, headers } : { ...hop, url, headers };
}

async function send(hop: Hop, env: NonNullable<HttpRequest["env"]>, signal: AbortSignal): Promise<Reply> {
  const { method, url, headers, body } = hop;
  const variable = (name: string) => env[name]?.trim() || env[name.toUpperCase()]?.trim();
  const proxy = variable(`${url.protocol.slice(0, -1)}_proxy`) || variable("all_proxy");
  if (proxy && !THIS_MACHINE.test(url.hostname)) {
    const [{ request }, { dispatcherFor }] = await Promise.all([
      import("undici"),
      import("../models/http.js"),
    ]);
    const through = {
      url: proxy.includes("://") ? proxy : `http://${proxy}`,
      bypass: variable("no_proxy") ?? "",
    };
    signal.throwIfAborted();
    const pending = request(url, {
      method,
      headers,
      body,
      signal,
      dispatcher: dispatcherFor({ proxy: through }),
    });
    // While it is still connecting, undici does not heed the signal.
    const stopped = new Promise<never>((_, reject) => signal.addEventListener("abort", reject));
    const reply = await Promise.race([pending, stopped]);
    return { status: reply.statusCode, headers: reply.headers, body: reply.body };
  }
  const { request } = await (url.protocol === "https:" ? import("node:https") : import("node:http"));
  return new Promise((resolve, reject) => {
    const answer = (reply: Readable & { statusCode?: number; headers: IncomingHttpHeaders }) =>
      resolve({ status: reply.statusCode ?? 0, headers: reply.headers, body: reply });
    const sent = request(url, { method, headers, signal, agent: false }, answer).on("error", reject);
    sent.on("upgrade", (reply, socket) => {
      socket.destroy();
      answer(reply);
    });
    sent.end(body);
  });
}

async function textOf({ headers, body }: Reply, { origin }: URL): Promise<string> {
  const maxOutputLength = LARGEST_BODY_MB * 2 ** 20;
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of body as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > maxOutputLength)
      throw new Refusal(`${origin} sent more than ${LARGEST_BODY_MB} MB. Ask for less, or use HEAD.`);
    chunks.push(chunk);
  }
  let bytes: Buffer = Buffer.concat(chunks);
  const packing = String(headers["content-encoding"]).toLowerCase();
  if (size > 0 && /^(gzip|deflate|br)$/.test(packing)) {
    const { brotliDecompressSync, unzipSync } = await import("node:zlib");
    bytes = (packing === "br" ? brotliDecompressSync : unzipSync)(bytes, { maxOutputLength });
  }
  const [, charset] = /charset\s*=\s*"?([\w.:-]+)/i.exec(String(headers["content-type"])) ?? [];
  try {
    return new TextDecoder(charset).decode(bytes);
  } catch {
    // No such charset is known.
    return bytes.toString();
  }
}

function causeOf(error: unknown): string {
  const code = codeOf(error) ?? "an unknown error";
  const causes: [RegExp, string][] = [
    [/ECONNREFUSED/, "was refused: nothing listens there. Start the server, and wait_port for it"],
    [/ENOTFOUND|EAI_/, "found no such host. Check its spelling, and the network"],
    [/ECONNRESET|EPIPE|UND_ERR_SOCKET/, "was cut off before the whole answer came. Read the server's log"],
    [
      /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/,
      "met a certificate that does not hold. If you trust its issuer, name that in NODE_EXTRA_CA_CERTS",
    ],
    [/EPROTO|ERR_SSL|HPE_/, "got an answer in another protocol. Check the port, and http against https"],
    [
      /^Z_|ERR__ERROR|BUFFER_TOO_LARGE|EXCEEDED_MAX_SIZE/,
      "got a body that is too large or badly packed. Ask for less, or use HEAD",
    ],
  ];
  const cause = causes.find(([codes]) => codes.test(code))?.[1];
  return `${cause ?? "failed. Check the address, the network and any proxy"} (${code}).`;
}
