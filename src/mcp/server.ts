import { unwatchFile, watchFile } from "node:fs";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  CallToolRequestSchema,
  ErrorCode,
  ListToolsRequestSchema,
  McpError,
  type RequestId,
  type Tool as ListedTool,
} from "@modelcontextprotocol/sdk/types.js";
import {
  endWith,
  interval,
  map,
  startWith,
  switchMap,
  takeUntil,
  ignoreElements,
  type Observable,
} from "rxjs";
import { samplerOf } from "../effects/models/sampler.js";
import { debugError } from "../journal/debug.js";
import { playedText } from "../model/describe.js";
import type { EventOf } from "../model/event.js";
import { suggestion } from "../model/suggest.js";
import { plural } from "../model/text.js";
import type { Session } from "../runtime/session.js";
import { version } from "../runtime/version.js";
import { jsonSchemaOf } from "../tools/arguments.js";
import type { Tool } from "../tools/tool.js";
import { snapshotShelf } from "./inspect-resources.js";
import { instructionsFor } from "./instructions.js";
import { journalShelf } from "./journal-resources.js";
import { offerLog } from "./logging.js";
import { offerPrompts } from "./prompts.js";
import { offerResources } from "./resources.js";
import { toolResult } from "./result.js";

/** Clients give a request up after a silent minute. */
const HEARTBEAT_MS = 5000;
const WATCH_MS = 500;
const NEW_RUN =
  "Your earlier run has ended, as the host restarted or you were long silent. This is a new one, on the starting target, and earlier refs and ids mean nothing in it.";

/**
 * An MCP server over one session. The low-level server is used because the list of tools changes with the permissions.
 * With `isBack`, the client believes that it is still in an earlier run.
 */
export function createServer(session: Session, { isBack = false } = {}): Server {
  const server = new Server(
    { name: "reprise", version },
    {
      capabilities: { tools: { listChanged: true }, prompts: {} },
      instructions: instructionsFor(session.setup.toolsets),
    },
  );
  const openCalls = new Set<RequestId>();
  let mustLook = isBack;
  session.sampler = () => samplerOf(server, () => [...openCalls][0]);
  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: session.allowed.map(listing) }));
  server.setRequestHandler(
    CallToolRequestSchema,
    async ({ params }, { signal, sendNotification, requestId }) => {
      const tool = session.toolCalled(params.name);
      if (!tool) {
        const names = session.offered.map(({ name }) => name);
        throw new McpError(
          ErrorCode.InvalidParams,
          `Unknown tool: ${params.name}.${suggestion(params.name, names)}`,
        );
      }
      if (mustLook && tool.changes)
        return toolResult({
          text: `${NEW_RUN} Nothing was done. Look at the screen, then act.`,
          isError: true,
        });
      const progressToken = params._meta?.progressToken;
      const follow = (steps: Observable<EventOf<"step">>, places: Observable<EventOf<"place">>) => {
        if (progressToken === undefined) return;
        let progress = 0;
        let screens = 0;
        places.subscribe(({ id }) => (screens = Math.max(screens, id + 1)));
        progressOf(steps).subscribe((latest) => {
          const message = screens > 0 ? `${plural(screens, "screen")} so far. ${latest}` : latest;
          const notice = { progressToken, progress: ++progress, message };
          // A client that has gone is noticed by the transport.
          sendNotification({ method: "notifications/progress", params: notice }).catch(() => {});
        });
      };
      openCalls.add(requestId);
      const calling = session.call(tool, params.arguments, { signal, follow });
      // The client is told only the message.
      calling.catch(debugError);
      const result = toolResult(await calling.finally(() => openCalls.delete(requestId)));
      if (mustLook) result.content.push({ type: "text", text: NEW_RUN });
      mustLook = false;
      return result;
    },
  );
  offerPrompts(server, session.setup);
  const shelves = session.setup.toolsets.includes("inspect") ? [snapshotShelf(session)] : [];
  const stops = [
    announceToolChanges(server, session),
    offerResources(server, [...shelves, journalShelf(session)]),
    offerLog(server, session),
  ];
  server.onclose = () => stops.forEach((stop) => stop());
  return server;
}

function listing({ name, description, schema, changes, harmless }: Tool): ListedTool {
  const annotations = changes ? { readOnlyHint: false, destructiveHint: !harmless } : { readOnlyHint: true };
  return { name, description, inputSchema: jsonSchemaOf(schema) as ListedTool["inputSchema"], annotations };
}

/** What to tell a waiting client: each step of a batch as it ends, and a sign of life in between. */
function progressOf(steps: Observable<EventOf<"step">>): Observable<string> {
  const ended = steps.pipe(ignoreElements(), endWith(true));
  return steps.pipe(
    map((fact) => `Step ${fact.index + 1}, ${playedText(fact)}: ${fact.status}`),
    startWith(undefined),
    switchMap((message) =>
      interval(HEARTBEAT_MS).pipe(
        map(() => "Still working"),
        startWith(...(message ? [message] : [])),
      ),
    ),
    takeUntil(ended),
  );
}

/** Returns what stops it. */
function announceToolChanges(server: Server, session: Session): () => void {
  const allowedNames = () => session.allowed.map(({ name }) => name).join();
  let listed = allowedNames();
  const check = () => {
    if (allowedNames() === listed) return;
    listed = allowedNames();
    server.sendToolListChanged().catch(() => {});
  };
  const { watched } = session.setup.permissions;
  // The HTTP host's clients all listen to one watcher.
  for (const file of watched)
    watchFile(file, { interval: WATCH_MS, persistent: false }, check).setMaxListeners(0);
  return () => watched.forEach((file) => unwatchFile(file, check));
}
