import type { IncomingMessage, ServerResponse } from "node:http";
import { ErrorCode } from "@modelcontextprotocol/sdk/types.js";
import {
  bearerOf,
  HttpFault,
  isSameToken,
  readBody,
  sendJson,
  serveLoopback,
} from "../../effects/loopback.js";
import { Turns } from "../../effects/turns.js";
import { codeOf, InputError, messageOf } from "../../model/errors.js";
import { tryJson } from "../../model/json.js";
import { clip } from "../../model/text.js";
import { snapshotStatus } from "../../runtime/inspect/index.js";
import { Session } from "../../runtime/session.js";
import type { Setup } from "../../runtime/setup.js";
import { Clients } from "./clients.js";

export const BODY_LIMIT = 4 << 20;
const CONNECTED_MS = 30_000;
const NOT_JSON = "The body is not JSON. Send one JSON-RPC message.";
const SERVER_ERROR = -32000;
const methods: Record<string, string[]> = {
  "/mcp": ["POST", "GET", "DELETE"],
  "/status": ["GET"],
  "/healthz": ["GET"],
};

export interface HostOptions {
  port: number;
  token: string;
  /** Where a user finds the token. */
  tokenPlace: string;
  /** For clients with the token, and for those without. */
  setup: Setup;
  guestSetup: Setup;
  /** Serves other paths, with a check of its own for the token. Gives false for one that is not its. */
  pages: (request: IncomingMessage, response: ServerResponse) => Promise<boolean>;
}

export interface Host {
  origin: string;
  port: number;
  sessions(): Session[];
  close(): Promise<void>;
}

/** MCP over Streamable HTTP, on loopback. Throws `InputError` for a busy port. */
export async function startHost({
  port,
  token,
  tokenPlace,
  setup,
  guestSetup,
  pages,
}: HostOptions): Promise<Host> {
  const turns = new Turns();
  const startedAt = new Date();
  const last: { request?: Date; error?: string } = {};
  const noteError = (error: unknown) => void (last.error = clip(messageOf(error), 200));
  const clients = new Clients({
    ...{ token, idleMs: setup.settings.httpIdleSeconds * 1000, onError: noteError },
    openSession: (hasToken) => Object.assign(new Session(hasToken ? setup : guestSetup, "serve"), { turns }),
  });

  function status() {
    const snapshot = snapshotStatus(setup);
    const isConnected = last.request !== undefined && Date.now() - last.request.getTime() <= CONNECTED_MS;
    return {
      state: snapshot.snapshot_is_stale ? "stale" : isConnected ? "connected" : "ready",
      ...{ address: `${listener.origin}/mcp`, port: listener.port, clients: clients.sessions.length },
      ...{ started_at: startedAt, last_request_at: last.request, last_error: last.error, ...snapshot },
    };
  }

  async function serveMcp(request: IncomingMessage, response: ServerResponse, query: string): Promise<void> {
    // Some clients can be given an address, but no header.
    const given =
      bearerOf(request) ?? request.headers.authorization ?? new URLSearchParams(query).get("token");
    if (given !== null && !isSameToken(given, token))
      throw new HttpFault(
        401,
        `That is not the token. Send "Authorization: Bearer <token>", with the one in ${tokenPlace}.`,
      );
    const body = request.method === "POST" ? tryJson((await readBody(request, BODY_LIMIT)).toString()) : null;
    if (body === undefined) throw new HttpFault(400, NOT_JSON);
    await clients.serve(request, response, given !== null, body);
  }

  async function handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const [path = "", query = ""] = (request.url ?? "").split(/\?(.*)/s);
    const allowed = Object.hasOwn(methods, path) ? methods[path] : undefined;
    if (!allowed) {
      if (await pages(request, response)) return;
      throw new HttpFault(
        404,
        "There is no such page. MCP is at /mcp, the host's state at /status, and the viewer at /view.",
      );
    }
    if (!allowed.includes(request.method ?? "")) {
      response.setHeader("allow", allowed.join(", "));
      throw new HttpFault(405, `${path} takes ${allowed.join(", ")}.`);
    }
    if (path === "/status") return sendJson(response, 200, status());
    if (path === "/healthz") return void response.writeHead(200, { "content-type": "text/plain" }).end("ok");
    // Noted as it comes too, so that a client never has its answer before `/status` knows.
    const noteRequest = () => void (request.method === "POST" && (last.request = new Date()));
    noteRequest();
    await serveMcp(request, response, query).finally(noteRequest);
  }

  const listener = await serveLoopback({
    ...{ port, handle },
    busyFix:
      "Another reprise may have it, or the host that Lookin.app starts. Stop that, or choose another with --http <port>.",
    faultBody(message, { url = "" }) {
      if (!/^\/mcp(\?|$)/.test(url)) return { error: message };
      noteError(message);
      const code = message === NOT_JSON ? ErrorCode.ParseError : SERVER_ERROR;
      return { jsonrpc: "2.0", id: null, error: { code, message } };
    },
  }).catch((error: unknown) => {
    throw error instanceof InputError && codeOf(error.cause)
      ? new InputError(`PORT_UNAVAILABLE: ${error.message}`)
      : error;
  });
  return {
    ...{ origin: listener.origin, port: listener.port, sessions: () => clients.sessions },
    close: () => clients.close().then(() => listener.close()),
  };
}
