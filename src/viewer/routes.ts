import { createHmac } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import { z } from "zod";
import { bearerOf, checkHostAndOrigin, HttpFault, isSameToken, sendJson } from "../effects/loopback.js";
import { storedFrame } from "../journal/frames.js";
import { InputError } from "../model/errors.js";
import { firstIssue } from "../model/issues.js";
import { answerers, type LiveEvents } from "./answers.js";
import type { Answerers, Questions } from "./api.js";
import { Library } from "./library.js";
import { pageOf, type Page } from "./page.js";

export interface ViewerOptions {
  /** The folder of the runs: `places.journal`. */
  journal: string;
  /** Each request needs it, as `?token=` or as a bearer. */
  token: string;
  /** It is let in too, but can do more than read, so the page never gets it. */
  actingToken?: string;
  /** Such as /view. By default the viewer answers for every path. */
  prefix?: string;
  /** Without it, a live run is followed by its file alone. */
  live?: LiveEvents;
  /** The events files of runs that were asked for, and may lie elsewhere, by the names that addresses give them. */
  others?: ReadonlyMap<string, string>;
  /** An exported page, which is then all that is served. */
  only?: Page;
}

/** Gives false for a path that is not the viewer's. Otherwise it has answered, if only with a refusal. */
export type ViewerHandler = (request: IncomingMessage, response: ServerResponse) => Promise<boolean>;

const text = z.string();
const whole = z.coerce.number().int().min(0);
const inRun = <Shape extends z.ZodRawShape>(shape: Shape) => z.object({ run: text, ...shape });
const parameters: { [Name in keyof Questions]: z.ZodType<Questions[Name][0]> } = {
  outline: inRun({ firstRow: whole.optional(), known: whole.optional() }),
  step: inRun({ seq: whole }),
  shot: inRun({ screen: text }),
  search: inRun({ text }),
  skill: inRun({ from: whole, to: whole }),
  phrase: inRun({ screen: text, index: whole }),
  graph: inRun({}),
  glance: inRun({}),
  audit: inRun({ seq: whole, screen: text, side: z.enum(["before", "after"]) }),
  machines: z.object({}),
  runs: z.object({}),
  compare: z.object({ a: text, b: text }),
  contrast: z.object({ a: text, b: text, inA: text, inB: text }),
  maps: z.object({}),
  map: z.object({ key: text }),
};

const HEADERS = {
  "cache-control": "no-store",
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cross-origin-resource-policy": "same-origin",
  "cross-origin-opener-policy": "same-origin",
  "content-security-policy": "default-src 'none'; frame-ancestors 'none'",
};

/** A token for the viewer alone, which lasts as long as the one that acts, and does not give that away. */
export function readingToken(actingToken: string): string {
  return createHmac("sha256", actingToken).update("viewer").digest("hex").slice(0, 48);
}

/** The address of the viewer's page, or of a run in it. */
export function viewerAddress(
  origin: string,
  { prefix = "", token }: Pick<ViewerOptions, "prefix" | "token">,
  run?: string,
): string {
  const place = run === undefined ? "" : `#/run/${encodeURIComponent(run)}`;
  return `${origin}${prefix.replace(/\/$/, "")}/?token=${encodeURIComponent(token)}${place}`;
}

/** The viewer, for any HTTP server on loopback. It only reads. */
export function viewerRoutes(options: ViewerOptions): ViewerHandler {
  const { token, actingToken, live = () => undefined, only } = options;
  const prefix = options.prefix?.replace(/\/$/, "") ?? "";
  const library = new Library(options.journal, options.others);

  // They are read while the browser starts. A fault shows again when the page asks.
  for (const run of only ? [] : (options.others?.keys() ?? [])) library.open(run).catch(() => {});

  async function answer(
    path: string,
    query: Record<string, string>,
    response: ServerResponse,
  ): Promise<void> {
    if (path === "" || path === "/") return sendPage(response, only ?? pageOf());
    const name = only ? undefined : /^\/api\/(\w+)$/.exec(path)?.[1];
    if (name === "frame") {
      const { run, frame } = checked(inRun({ frame: text }), query);
      const image = storedFrame(library.folderOf(run), frame);
      if (!image) throw new HttpFault(404, "That frame is gone. Old frames are pruned.");
      // A frame is named by its content.
      const headers = { "content-type": `image/${image.format}`, "cache-control": "private, max-age=3600" };
      return void response.writeHead(200, headers).end(image.bytes);
    }
    if (name === "export") {
      const { run, ...range } = checked(inRun({ from: whole.optional(), to: whole.optional() }), query);
      const page = await (await import("./exported.js")).exportedPage(await library.open(run), range);
      response.setHeader(
        "content-disposition",
        `attachment; filename="${run.replace(/[^\w.-]/g, "_")}.html"`,
      );
      return sendPage(response, page);
    }
    if (!isQuestion(name)) throw new HttpFault(404, "The viewer has no such page.");
    const gone = new AbortController();
    response.once("close", () => gone.abort());
    sendJson(response, 200, await ask(answerers(library, live, gone.signal), name, query));
  }

  return async (request, response) => {
    const [, path = "", search] = /^([^?]*)(.*)$/s.exec(request.url ?? "") ?? [];
    if (path !== prefix && !path.startsWith(`${prefix}/`)) return false;
    const query = Object.fromEntries(new URLSearchParams(search));
    for (const [name, value] of Object.entries(HEADERS)) response.setHeader(name, value);
    try {
      checkHostAndOrigin(request);
      const given = bearerOf(request) ?? query.token;
      const canAct = actingToken !== undefined && isSameToken(given, actingToken);
      if (!canAct && !isSameToken(given, token))
        throw new HttpFault(
          401,
          "This needs the token. Open the whole address that reprise printed when it started.",
        );
      if (request.method !== "GET" && request.method !== "HEAD")
        throw new HttpFault(405, "The viewer only reads.");
      // The page puts its token into links and the addresses of pictures. A browser keeps the part after #.
      if (canAct && (path === prefix || path === `${prefix}/`))
        response.writeHead(302, { location: viewerAddress("", options) }).end();
      else await answer(path.slice(prefix.length), query, response);
    } catch (error) {
      if (!(error instanceof HttpFault || error instanceof InputError)) throw error;
      const status = error instanceof HttpFault ? error.status : 422;
      if (status === 401) response.setHeader("www-authenticate", "Bearer");
      if (path.startsWith(`${prefix}/api/`)) sendJson(response, status, { error: error.message });
      else
        response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(`${error.message}\n`);
    }
    return true;
  };
}

function isQuestion(name: string | undefined): name is keyof Questions {
  return name !== undefined && Object.hasOwn(parameters, name);
}

function ask<Name extends keyof Questions>(all: Answerers<keyof Questions>, name: Name, query: unknown) {
  return all[name](checked(parameters[name], query));
}

function checked<Value>(schema: z.ZodType<Value>, query: unknown): Value {
  const parsed = schema.safeParse(query);
  if (!parsed.success) throw new HttpFault(400, `${firstIssue(parsed.error)}.`);
  return parsed.data;
}

function sendPage(response: ServerResponse, { html, policy }: Page): void {
  response.setHeader("content-security-policy", `${policy}; frame-ancestors 'none'`);
  response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(html);
}
