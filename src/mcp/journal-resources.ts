import { McpError, type ResourceTemplate } from "@modelcontextprotocol/sdk/types.js";
import { filter, map, take } from "rxjs";
import { listRuns, runsText } from "../journal/runs.js";
import { InputError, Refusal } from "../model/errors.js";
import { quote } from "../model/text.js";
import { needsToken } from "../runtime/config/guests.js";
import type { Session } from "../runtime/session.js";
import { RESOURCE_NOT_FOUND, type Shelf } from "./resources.js";

const JSON_TYPE = "application/json";
const TEXT_TYPE = "text/plain";

const templates: ResourceTemplate[] = [
  ["runs{?page}", "runs", TEXT_TYPE, "Every run, newest first"],
  [
    "runs/{run}{?page}",
    "run",
    TEXT_TYPE,
    "A run's tasks and steps. A run is an id, its beginning, last or current",
  ],
  ["runs/{run}/events{?from}", "events", JSON_TYPE, "Its journal from a seq on; next leads to the rest"],
  ["runs/{run}/frames{?from}", "frames", JSON_TYPE, "Its pictures from a seq on, each with its address"],
  ["runs/{run}/frames/{frame}", "frame", undefined, "One picture"],
  ["maps{?from}", "maps", JSON_TYPE, "The apps that have a map, each with its address"],
  ["maps/{map}{?from}", "map", JSON_TYPE, "An app's screens from a number on, each with its path and edges"],
  ["maps/{map}/mermaid{?page}", "flowchart", TEXT_TYPE, "The same as a Mermaid flowchart"],
].map(([path, name = "", mimeType, description]) => ({
  uriTemplate: `reprise://${path}`,
  name,
  mimeType,
  description,
}));

/** Journals, their frames and the maps learned from them. Reading them makes no run. */
export function journalShelf(session: Session): Shelf {
  const { places, env, isGuest } = session.setup;
  if (isGuest) {
    const refusal = () => new McpError(RESOURCE_NOT_FOUND, needsToken("Reading a journal", places, env));
    return {
      scheme: "reprise:",
      templates: [],
      list: () => Promise.resolve([]),
      read: () => Promise.reject(refusal()),
    };
  }
  const runs = () => listRuns(places.journal);
  return {
    scheme: "reprise:",
    templates,
    // Maps are one entry, since listing them reads every run that is new.
    list: () =>
      Promise.resolve([
        { uri: "reprise://runs", name: "runs", description: "Every run, newest first", mimeType: TEXT_TYPE },
        { uri: "reprise://maps", name: "maps", description: "The apps that have a map", mimeType: JSON_TYPE },
        ...runs().map((run) => ({
          ...{
            uri: `reprise://runs/${encodeURIComponent(run.id)}`,
            name: `runs/${run.id}`,
            mimeType: TEXT_TYPE,
          },
          description: runsText([run]).slice(run.id.length).replace(/\s+/g, " ").trim(),
        })),
      ]),
    async read(uri) {
      try {
        const { readResource } = await import("../runtime/resources/index.js");
        const contents = await readResource(uri, places, session.journalPath);
        if (!contents)
          throw new InputError(`There is no resource ${quote(uri)}. The templates give the forms.`);
        return contents.map((content) => {
          if (typeof content === "string") return { uri, mimeType: TEXT_TYPE, text: content };
          if ("json" in content) return { uri, mimeType: JSON_TYPE, text: JSON.stringify(content.json) };
          return { uri, mimeType: `image/${content.format}`, blob: content.bytes.toString("base64") };
        });
      } catch (error) {
        const isMissing = error instanceof InputError || error instanceof Refusal;
        if (isMissing) throw new McpError(RESOURCE_NOT_FOUND, error.message, { uri });
        throw error;
      }
    },
    changes: () =>
      Promise.resolve(
        session.events.pipe(
          take(1),
          map(() => (uri: string) => uri === "reprise://runs"),
        ),
      ),
    updates: session.events.pipe(
      filter(({ type }) => type === "done"),
      map(() => (uri: string) => {
        const run = /^reprise:\/\/runs\/([^/?]+)(\/events|\/frames)?(\?|$)/.exec(uri)?.[1];
        return run !== undefined && (run === "current" || session.runId?.startsWith(run) === true);
      }),
    ),
    complete: (argument, written) =>
      argument === "run"
        ? ["current", "last", ...runs().map(({ id }) => id)].filter((run) => run.startsWith(written))
        : [],
  };
}
