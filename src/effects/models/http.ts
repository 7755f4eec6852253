import { EnvHttpProxyAgent, request } from "undici";
import type { z } from "zod";
import { codeOf, messageOf } from "../../model/errors.js";
import { firstIssue } from "../../model/issues.js";
import { tryJson } from "../../model/json.js";
import type { Endpoint } from "./agent.js";
import { Fault, lateFault } from "./failure.js";
import { faultOfStatus, wordsOf } from "./http-status.js";
import type { Inquiry } from "./inquiry.js";

const LONGEST_REPLY = 16 * 1024 * 1024;

/** By proxy. They keep connections open between questions, without keeping the process alive. */
const dispatchers = new Map<string, EnvHttpProxyAgent>();

export function dispatcherFor({
  proxy: { url, bypass } = { url: "", bypass: "" },
}: Pick<Endpoint, "proxy">): EnvHttpProxyAgent {
  const id = `${url} ${bypass}`;
  const dispatcher =
    dispatchers.get(id) ??
    new EnvHttpProxyAgent({
      httpProxy: url,
      httpsProxy: url,
      noProxy: bypass,
      // Many proxies tunnel only to port 443, so plain HTTP is forwarded.
      proxyTunnel: false,
      maxResponseSize: LONGEST_REPLY,
      // The endpoint's own time limit covers these, and may be longer than their defaults.
      headersTimeout: 0,
      bodyTimeout: 0,
    });
  dispatchers.set(id, dispatcher);
  return dispatcher;
}

export function bearer({ key }: Endpoint): Record<string, string> {
  return key ? { authorization: `Bearer ${key.value}` } : {};
}

interface Post<Reply> {
  headers: Record<string, string>;
  body: object;
  reply: z.ZodType<Reply>;
}

/** One attempt. A redirect is not followed, since the key and the screen would go with it. */
export async function post<Reply>(endpoint: Endpoint, sent: Post<Reply>, inquiry: Inquiry): Promise<Reply> {
  // Providers refuse half of a surrogate pair, which text cut from a screen can end in.
  const body = Buffer.from(
    JSON.stringify(sent.body, (_, value: unknown) =>
      typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value,
    ),
  );
  // It may have been cancelled while this module loaded.
  inquiry.signal.throwIfAborted();
  const stop = new AbortController();
  const abort = () => stop.abort();
  const timer = setTimeout(abort, endpoint.timeoutMs);
  inquiry.signal.addEventListener("abort", abort);
  inquiry.sending(body.length);
  try {
    const pending = request(endpoint.url, {
      method: "POST",
      headers: { "content-type": "application/json", "user-agent": "reprise", ...sent.headers },
      body,
      signal: stop.signal,
      dispatcher: dispatcherFor(endpoint),
    });
    // While it is still connecting, undici does not heed the signal.
    const stopped = new Promise<never>((_, reject) => stop.signal.addEventListener("abort", reject));
    const response = await Promise.race([pending, stopped]);
    const text = await response.body.text();
    if (response.statusCode >= 300)
      throw faultOfStatus(endpoint, response.statusCode, response.headers, text);
    return readReply(endpoint, text, sent.reply);
  } catch (error) {
    if (error instanceof Fault) throw error;
    throw stop.signal.aborted ? lateFault(endpoint, true) : connectionFault(endpoint, error);
  } finally {
    clearTimeout(timer);
    inquiry.signal.removeEventListener("abort", abort);
  }
}

function readReply<Reply>({ url }: Endpoint, text: string, schema: z.ZodType<Reply>): Reply {
  const json = tryJson(text);
  const parsed = schema.safeParse(json);
  if (parsed.success) return parsed.data;
  const why = json === undefined ? "it is not JSON" : firstIssue(parsed.error);
  throw new Fault(
    `sent a reply that does not fit its protocol (${why})`,
    `Check that ${new URL(url).origin} is the right server for this provider.`,
    { said: wordsOf(text), passing: true },
  );
}

function connectionFault({ url, proxy, fixes }: Endpoint, error: unknown): Fault {
  const code = codeOf(error) ?? "";
  const what = `could not be reached at ${new URL(url).origin}`;
  const said = messageOf(error) || code;
  if (code === "UND_ERR_RES_EXCEEDED_MAX_SIZE")
    return new Fault("sent a reply of more than 16 MB", "Check its address.");
  if (/CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code))
    return new Fault(what, "If you trust its certificate's issuer, name that in NODE_EXTRA_CA_CERTS.", {
      said,
    });
  const through = proxy ? ` The proxy ${new URL(proxy.url).origin} is set: check that too.` : "";
  return new Fault(what, `${fixes.unreachable}${through}`, { said, passing: true });
}
