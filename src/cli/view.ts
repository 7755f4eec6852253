import { spawn } from "node:child_process";
import { basename, dirname, resolve } from "node:path";
import { newToken, serveLoopback } from "../effects/loopback.js";
import { programNamed } from "../effects/programs.js";
import { EVENTS_FILE } from "../journal/files.js";
import { FollowedJournal } from "../journal/followed.js";
import { locateRun } from "../journal/runs.js";
import type { PackOptions } from "../journal/story/pack.js";
import { Story } from "../journal/story/story.js";
import { InputError } from "../model/errors.js";
import type { Range } from "../model/event.js";
import { placesFor } from "../runtime/config/places.js";
import type { ExportedPage } from "../viewer/exported.js";
import { viewerAddress, viewerRoutes } from "../viewer/routes.js";
import { log, onInterrupt, print, printJson, warn } from "./io.js";
import { writeOutput } from "./output.js";

export interface ViewFlags extends Range {
  output?: string;
  frames: boolean;
  redact?: string[];
  port?: number;
  open: boolean;
  json?: boolean;
}

/** Serves the viewer until it is interrupted, or writes a run as one file. */
export async function view(run: string | undefined, flags: ViewFlags): Promise<void> {
  const { output, task, from, to, frames, redact, port = 0 } = flags;
  const { journal, cwd } = placesFor(process.cwd(), process.env);
  if (output !== undefined && !/[^/\\]\.html?$/i.test(output))
    throw new InputError(`The output ${output} must be a file name that ends in .html.`);
  const isPacked = !frames || [output, task, from, to, redact].some((flag) => flag !== undefined);
  const path = run !== undefined || isPacked ? locateRun(journal, run ?? "last", cwd) : undefined;
  const only = path !== undefined && isPacked ? await pageFor(path, flags) : undefined;
  if (only && output !== undefined) return save(only, resolve(cwd, output), flags);

  // A file that is no journal is refused here, and not only in the page.
  if (path !== undefined) await new FollowedJournal(path).read(() => false);
  const name = path && basename(basename(path) === EVENTS_FILE ? dirname(path) : path);
  const options = { journal, token: newToken(), only, others: new Map(name && path ? [[name, path]] : []) };
  const handle = viewerRoutes(options);
  const server = await serveLoopback({
    port,
    busyFix: "Give another with --port, or leave that out to take any.",
    handle: async (request, response) => {
      if (!(await handle(request, response))) response.writeHead(404).end();
    },
  });
  onInterrupt(() => server.close());
  const url = viewerAddress(server.origin, options, only ? undefined : name);
  only?.contents.forEach(log);
  if (flags.json) printJson({ url });
  else print(url);
  log("The viewer is at that address until you press Ctrl-C.");
  if (flags.open && process.stdout.isTTY) openBrowser(url);
}

export async function pageFor(path: string, flags: PackOptions): Promise<ExportedPage> {
  const story = new Story(new FollowedJournal(path));
  await story.catchUp();
  story.journal.warnings.forEach(warn);
  return (await import("../viewer/exported.js")).exportedPage(story, flags);
}

function save({ html, counts, contents }: ExportedPage, file: string, { json }: ViewFlags): void {
  writeOutput(file, html);
  const bytes = Buffer.byteLength(html);
  if (json) printJson({ file, bytes, ...counts, contents });
  else print([`Wrote ${file} (${(bytes / 1e6).toFixed(1)} MB).`, ...contents].join("\n"));
}

/** The address has been printed, so it is no fault where there is no browser to start. */
function openBrowser(url: string): void {
  const openers: Partial<Record<NodeJS.Platform, string[]>> = {
    darwin: ["open"],
    win32: ["rundll32", "url.dll,FileProtocolHandler"],
  };
  const [program = "xdg-open", ...args] = openers[process.platform] ?? [];
  spawn(programNamed(program), [...args, url], { stdio: "ignore", detached: true })
    .on("error", () => {})
    .unref();
}
