import { resolve } from "node:path";
import { liesUnder } from "../effects/reach.js";
import { JournalReader } from "../journal/reader.js";
import { listRuns, locateRun, runsText } from "../journal/runs.js";
import { show, showText } from "../journal/show.js";
import { InputError } from "../model/errors.js";
import type { JournalQuery } from "../tools/tool.js";
import type { Places } from "./config/places.js";

export interface Answer {
  /** False for a divergence or a difference. */
  ok: boolean;
  text: string;
  json: unknown;
  warnings: string[];
}

/** What a tool call adds: its own run, and the bounds on what it may write. */
export interface ToolContext {
  current: string | undefined;
}

/** Answers a question about journals, for a command and for its tool alike. */
export async function viewJournal(query: JournalQuery, places: Places, tool?: ToolContext): Promise<Answer> {
  const opened: JournalReader[] = [];
  const open = (name: string) => {
    const isCurrent = tool && name === "current";
    if (isCurrent && tool.current === undefined)
      throw new InputError(
        'Nothing has happened in the current run yet. For an earlier one, give run: "last".',
      );
    const journal = new JournalReader(
      (isCurrent && tool.current) || locateRun(places.journal, name, places.cwd),
    );
    opened.push(journal);
    return journal;
  };
  const answer = <Json>(json: Json, text: (json: Json) => string, ok = true): Answer => ({
    ok,
    json,
    text: text(json),
    warnings: opened.flatMap(({ warnings }) => [...warnings]),
  });
  switch (query.about) {
    case "runs":
      return answer(listRuns(places.journal), runsText);
    case "show":
      return answer(
        await show(open(query.run), { ...query.range, grep: query.grep, failed: query.failed }),
        showText,
      );
    case "replay": {
      const { replay, replayText } = await import("./replay.js");
      const replayed = await replay(open(query.run), query.until);
      return answer(replayed, replayText, replayed.ok);
    }
    case "diff": {
      const { diffRuns, diffText } = await import("../journal/diff/index.js");
      const { diffExplorations, explorationsText } = await import("../journal/diff/explorations.js");
      const [a, b] = [open(query.a), open(query.b)];
      const diff = await diffRuns(a, b, query.range);
      const isWhole = Object.values(query.range).every((bound) => bound === undefined);
      const explorations = isWhole ? await diffExplorations(a, b, diff) : undefined;
      return explorations
        ? answer(explorations, explorationsText, explorations.same)
        : answer(diff, diffText, diff.same);
    }
    case "export": {
      const output = resolve(places.cwd, query.output);
      if (tool && !liesUnder(output, places.reach)) {
        throw new InputError(`A tool writes only under ${places.reach.join(", ")}. Choose an output there.`);
      }
      const { exportRun, exportText } = await import("../journal/export/index.js");
      const options = { ...query.range, output, params: query.params };
      if ((query.format ?? (output.endsWith(".spec.ts") ? "playwright" : "skill")) === "skill")
        return answer(await exportRun(open(query.run), options), exportText);
      const { findBrowser } = await import("../effects/targets/web/find-browser.js");
      const { exportSpec, specText } = await import("../journal/export/playwright.js");
      return answer(await exportSpec(open(query.run), { ...options, chromium: findBrowser() }), specText);
    }
  }
}
