// The rows of docs/limits.md.
import { LONGEST_MATCH_MS } from "../dist/effects/scenario/logs.js";
import { LARGEST_BODY_MB } from "../dist/effects/scenario/request.js";
import { REQUEST_LIMIT } from "../dist/effects/remote/protocol.js";
import { BODY_LIMIT } from "../dist/mcp/http/host.js";
import * as limits from "../dist/model/limits.js";
import { MOST_STEPS } from "../dist/tools/batches.js";

const MB = 2 ** 20;

export const limitRows = [
  ["A skill, a compiled file, a settings file and the like, on disk", limits.LARGEST_FILE_MB, "MB"],
  ["A snapshot", limits.LARGEST_SNAPSHOT_MB, "MB"],
  ["One line of a journal", limits.LARGEST_EVENT_MB, "MB"],
  ["The arguments of one call", limits.LARGEST_CALL_MB, "MB"],
  ["A Markdown or YAML text, also with its aliases written out", limits.LONGEST_TEXT, "characters"],
  ["Its lines", limits.MOST_LINES, ""],
  [
    "A line of a profile, or of Markdown that is no skill; a wrapped step or bullet",
    limits.LONGEST_LINE,
    "characters",
  ],
  ["The lines of a skill that is indented with tabs", limits.MOST_TABBED_LINES, ""],
  ["YAML's nesting", limits.DEEPEST_YAML, "levels"],
  ["Its keys, values and marks, also with its aliases written out", limits.MOST_YAML_PARTS, ""],
  ["One key", limits.LONGEST_YAML_KEY, "characters"],
  ["Uses of variables in a scenario", limits.MOST_PLACEHOLDERS, ""],
  ["Blocks within blocks", limits.DEEPEST_BLOCK, "levels"],
  ["Passes of a Repeat", limits.MOST_PASSES, ""],
  ["Steps of one `run_steps`", MOST_STEPS, ""],
  ["Folders within a folder of skills; deeper ones are passed over", limits.DEEPEST_FOLDER, "levels"],
  ["A regular expression of a pattern or a skip list", limits.LONGEST_EXPRESSION, "characters"],
  ["The text that it sees; the rest is passed over", limits.LONGEST_SUBJECT, "characters"],
  ["One search by it; a longer one counts as no match", limits.MOST_SEARCH_STEPS, "steps"],
  ["A scenario's log pattern", limits.LONGEST_LOG_PATTERN, "characters"],
  ["Its groups within groups", limits.DEEPEST_LOG_PATTERN, "levels"],
  ["One search of a log; a longer one fails its step", LONGEST_MATCH_MS / 1000, "s"],
  ["The body of an answer to a scenario's request", LARGEST_BODY_MB, "MB"],
  ["A plan's variables within variables", limits.DEEPEST_PLAN_VARIABLE, "levels"],
  ["Those that one value draws on", limits.MOST_PLAN_LOOKUPS, ""],
  ["What they come to", limits.LONGEST_PLAN_VALUE, "characters"],
  ["A Maestro flow, with its repeats written out", limits.MOST_FLOW_STEPS, "steps"],
  ["Its subflows within subflows", limits.DEEPEST_SUBFLOW, "levels"],
  ["One of its texts", limits.LONGEST_FLOW_TEXT, "characters"],
  ["A request to the HTTP host", BODY_LIMIT / MB, "MB"],
  ["A request to the daemon", REQUEST_LIMIT / MB, "MB"],
].map(([what, most, unit]) => [what, `${most.toLocaleString("en-US")} ${unit}`]);
