import { Command, Option } from "commander";
import { debug, startDebugging } from "../journal/debug.js";
import type { Range } from "../model/event.js";
import { placesFor } from "../runtime/config/places.js";
import { version } from "../runtime/version.js";
import type { ExportFormat, JournalQuery } from "../tools/tool.js";
import { addAgentCommand } from "./agent-command.js";
import { checkCommandWords, noSuchCommand } from "./command-words.js";
import type { ConfigureFlags } from "./configure.js";
import { crash, isBadInput, reportBadInput } from "./crash.js";
import { addDaemonCommand } from "./daemon-command.js";
import type { DoctorFlags } from "./doctor.js";
import { addHelp } from "./help.js";
import type { InspectFlags } from "./inspect.js";
import type { InstallFlags } from "./install.js";
import { assignments, collect, EXIT, portNumber, print, printJson, warn, wholeNumber } from "./io.js";
import { addMapCommands } from "./map-commands.js";
import type { PruneFlags } from "./prune.js";
import type { RecordFlags } from "./record.js";
import { addRunCommand } from "./run-command.js";
import type { ServerFlags } from "./session.js";
import { addSkillCommands } from "./skill-commands.js";
import type { ViewFlags } from "./view.js";

interface JsonFlag {
  json?: boolean;
}

const RUN = "an id, its beginning, `last`, or the path of a run's folder or events file";
const TARGET =
  "iphone, sim[:<APP.md or folder>], web[:<url>], desktop, window:<title or app>, image:<file>, ssh:<alias>, or a name in targets.json";
const CLIENTS = "claude-code, claude-desktop, cursor, vscode or codex";

const program = new Command("reprise")
  .description("Eyes and hands for AI agents over MCP, with a journal that replays, diffs and exports.")
  .version(version)
  .option("--debug", "write stack traces, what was read and each journal event to stderr")
  .on("option:debug", startDebugging)
  .hook("preAction", () => debug(() => `reprise ${version}, Node ${process.version}, ${process.platform}`))
  .exitOverride()
  .showHelpAfterError("Add --help to see the usage.");

function command(usage: string, description: string): Command {
  return program.command(usage).description(description).option("--json", "print one JSON document");
}

function withServerFlags(base: Command): Command {
  return base
    .option("--target <target>", TARGET)
    .option("--tools <sets>", "toolsets, separated by commas: phone, desktop, inspect, journal")
    .option("--yolo", "allow every tool, whatever permissions.json says")
    .option("--dangerously-skip-permissions", "the same as --yolo");
}

function withRange(base: Command): Command {
  return base
    .option("--task <task>", "only this task, by number or label")
    .option("--from <seq>", "only steps from this seq on", wholeNumber)
    .option("--to <seq>", "only steps up to this seq", wholeNumber);
}

function rangeOf({ task, from, to }: Range): Range {
  return { task, from, to };
}

async function view(query: JournalQuery, { json }: JsonFlag): Promise<void> {
  // Left alone, the heap grows to four times what is in use before it is swept, which for a long run is much.
  (await import("node:v8")).setFlagsFromString("--heap-growing-percent=30");
  const { viewJournal } = await import("../runtime/journal-views.js");
  const answer = await viewJournal(query, placesFor(process.cwd(), process.env));
  answer.warnings.forEach(warn);
  if (json) printJson(answer.json);
  else print(answer.text);
  process.exitCode = answer.ok ? EXIT.ok : EXIT.failed;
}

withServerFlags(program.command("serve", { isDefault: true }))
  .description("serve MCP, on stdio unless --http is given (the default)")
  .option("--http [port]", "serve it at 127.0.0.1:3846/mcp, with the inspector and the viewer", portNumber)
  .allowExcessArguments()
  .action(async ({ http, ...flags }: ServerFlags & { http?: number | true }, { args: [stray] }: Command) => {
    if (stray !== undefined) throw noSuchCommand(program, stray);
    if (http === undefined) await (await import("./serve.js")).serve(flags);
    else await (await import("./serve-http.js")).serveHttp(flags, http === true ? undefined : http);
  });

withServerFlags(command("call", "call one tool, as a client would"))
  .argument("<tool>", "its name, such as describe_screen, tap or status")
  .argument("[arguments]", "a JSON object")
  .action(async (tool: string, args: string | undefined, flags: ServerFlags & JsonFlag) => {
    process.exitCode = await (await import("./call.js")).call(tool, args, flags);
  });

command("runs", "list runs, newest first").action((flags: JsonFlag) => view({ about: "runs" }, flags));

withRange(command("show", "list a run's tasks and steps").argument("<run>", RUN))
  .option("--grep <text>", "only steps that mention this, or made it appear")
  .option("--failed", "only steps that failed")
  .action((run: string, flags: Range & JsonFlag & { grep?: string; failed?: boolean }) =>
    view({ about: "show", run, range: rangeOf(flags), grep: flags.grep, failed: flags.failed }, flags),
  );

command("replay", "run the machines again on a journal, with no device")
  .argument("<run>", RUN)
  .option("--until <seq>", "stop after this event", wholeNumber)
  .action((run: string, flags: JsonFlag & { until?: number }) =>
    view({ about: "replay", run, until: flags.until }, flags),
  );

withRange(
  command("diff", "say where two runs first differ")
    .argument("<a>", RUN)
    .argument("<b>", "the run to compare it with"),
).action((a: string, b: string, flags: Range & JsonFlag) =>
  view({ about: "diff", a, b, range: rangeOf(flags) }, flags),
);

withRange(
  command("export", "write a run as a skill that needs no model, or as a Playwright spec").argument(
    "<run>",
    RUN,
  ),
)
  .requiredOption("-o, --output <name.md>", "the skill to write; its compiled file goes beside it")
  .addOption(
    new Option("--format <format>", "playwright writes a web run as <name>.spec.ts").choices([
      "skill",
      "playwright",
    ]),
  )
  .option("--param <NAME=value>", "turn this value into ${NAME} (repeatable)", collect)
  .action(
    (run: string, flags: Range & JsonFlag & { output: string; param?: string[]; format?: ExportFormat }) => {
      const params = assignments("--param", flags.param);
      const { output, format } = flags;
      return view({ about: "export", run, range: rangeOf(flags), output, format, params }, flags);
    },
  );

withRange(command("view", "see runs in a browser, or write one as a single HTML file").argument("[run]", RUN))
  .option("-o, --output <file.html>", "write the run, by default the last, to this file and serve nothing")
  .option("--no-frames", "leave out all pictures")
  .option("--redact <text>", "leave out this text, and the frames that may show it (repeatable)", collect)
  .option("--port <number>", "by default, any that is free", portNumber)
  .option("--no-open", "print the address, and start no browser")
  .action(async (run: string | undefined, flags: ViewFlags) => (await import("./view.js")).view(run, flags));

command("prune", "remove the oldest frames; events, and frames that a skill needs, stay")
  .option("--keep <size>", "how much may stay, such as 500MB, 2GB or 0; by default, maxFramesMegabytes")
  .option("--dry-run", "say what would go, and remove nothing")
  .action(async (flags: PruneFlags) => (await import("./prune.js")).prune(flags));

addSkillCommands(command, { run: RUN, target: TARGET });
addRunCommand(command);
addAgentCommand(command, { target: TARGET });
addMapCommands(command, { target: TARGET });
addDaemonCommand(program);

command("record", "write your own clicks, scrolls and keys as a skill")
  .option(
    "--target <target>",
    "iphone, web[:<url>], desktop, window:<title or app>, or a name in targets.json",
  )
  .option("-o, --output <file>", "the skill, as .md or .yaml, or - for stdout", "recorded-skill.md")
  .option("-n, --name <name>", "the skill's name")
  .option("--description <text>", "what the skill does")
  .option("--app <app>", "the app that it is for")
  .option("--no-ocr", "read no pixels: taps keep their points, and typed text becomes variables")
  .option("--force", "replace the output if it exists")
  .action(async (flags: RecordFlags) => {
    process.exitCode = await (await import("./record.js")).record(flags);
  });

command("inspect", "find layout faults in a target, a step of a run, or a snapshot of Lookin's")
  .argument("[run]", RUN)
  .option("--target <target>", TARGET)
  .option("--snapshot <dir>", "Lookin's folder, or that of one snapshot")
  .option("--seq <seq>", "the run's step; by default, its last", wholeNumber)
  .option("--before", "the screen that the step began on")
  .option("--kinds <kinds>", "only these kinds of finding, separated by commas")
  .option("--min-target <points>", "the least size of a tap target", wholeNumber)
  .action(async (run: string | undefined, flags: InspectFlags) => {
    process.exitCode = await (await import("./inspect.js")).inspect(run, flags);
  });

command("trust", "let this folder's own files allow tools and start programs")
  .option("--revoke", "take that back")
  .action(async ({ revoke = false, json }: JsonFlag & { revoke?: boolean }) => {
    const { setTrust } = await import("../runtime/config/trust.js");
    const folder = setTrust(placesFor(process.cwd(), process.env), !revoke);
    if (json) printJson({ folder, trusted: !revoke });
    else print(`${folder} is ${revoke ? "no longer" : "now"} trusted.`);
  });

command("doctor", "check this machine, and say how to mend what is wrong")
  .option("--target <target>", TARGET)
  .option("--grants", "have macOS show its prompts for the grants that are missing")
  .option("--self-test", "try each way of seeing and touching the desktop, in a window of its own")
  .option("--no-color", "print no colours")
  .action(async (flags: DoctorFlags) => {
    process.exitCode = await (await import("./doctor.js")).doctor(flags);
  });

command("configure", "choose the iPhone's keyboard layout")
  .option("--layout <name>", "such as German, in place of the menu")
  .action(async (flags: ConfigureFlags) => {
    process.exitCode = await (await import("./configure.js")).configure(flags);
  });

command("install", "register this server with MCP clients")
  .argument("[client...]", `${CLIENTS}; by default, those found`)
  .option("--target <target>", TARGET)
  .option("--allow <tools>", "tools that may act, separated by commas; or recommended, all or none")
  .option("-y, --yes", "ask nothing, and allow the recommended tools")
  .action(async (clients: string[], flags: InstallFlags) => {
    process.exitCode = await (await import("./install.js")).runInstall(clients, flags);
  });

command("uninstall", "undo install; journals and skills stay")
  .argument("[client...]", `${CLIENTS}; by default, all`)
  .action(async (clients: string[], flags: JsonFlag) => {
    process.exitCode = await (await import("./install.js")).runUninstall(clients, flags);
  });

addHelp(program);

// A reader such as `head` may stop listening, which is no fault.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
process.on("uncaughtException", (error) => crash(error, program.args[0]));

try {
  checkCommandWords(program, process.argv.slice(2));
  await program.parseAsync();
} catch (error) {
  if (!isBadInput(error)) crash(error, program.args[0]);
  process.exitCode = reportBadInput(error);
}
