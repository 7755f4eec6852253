import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  LoggingLevelSchema,
  SetLevelRequestSchema,
  type LoggingLevel,
} from "@modelcontextprotocol/sdk/types.js";
import { playedText } from "../model/describe.js";
import type { Session } from "../runtime/session.js";

const rankOf = (level: LoggingLevel) => LoggingLevelSchema.options.indexOf(level);

/** Tells a client that has set a level of each step of its own run: `info`, or `warning` if it failed. Returns what stops it. */
export function offerLog(server: Server, session: Session): () => void {
  let least = Infinity;
  server.registerCapabilities({ logging: {} });
  server.setRequestHandler(SetLevelRequestSchema, ({ params }) => {
    least = rankOf(params.level);
    return {};
  });
  const following = session.events.subscribe((event) => {
    if (event.type !== "step") return;
    const level = event.status === "failed" ? "warning" : "info";
    if (rankOf(level) < least) return;
    const data = `${playedText(event)}: ${event.status}`;
    // A client that has gone is noticed by the transport.
    server.sendLoggingMessage({ level, logger: `run ${session.runId}`, data }).catch(() => {});
  });
  return () => following.unsubscribe();
}
