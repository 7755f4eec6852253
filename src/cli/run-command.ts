import { InvalidArgumentError, Option, type Command } from "commander";
import { browserSchema, type Browser } from "../model/scenario.js";
import { collect } from "./io.js";
import { shard } from "./skill-commands.js";

export interface RunFlags {
  config?: string;
  sample?: string;
  runScenario?: string;
  validate?: string;
  emit?: string;
  diffText?: string[];
  levenshteinThreshold?: number;
  scenarios?: "must-pass" | "nice-to-pass" | "all";
  report: string;
  skills?: string;
  local: boolean;
  composeOnly?: boolean;
  recompose?: boolean;
  compose: boolean;
  locked?: boolean;
  frozen?: boolean;
  target?: string;
  browsers?: Browser[];
  headed?: boolean;
  var?: string[];
  shard?: { index: number; count: number };
  junit?: string;
  strict?: boolean;
  confirmDestructive?: boolean;
  verbose?: boolean;
  json?: boolean;
}

export interface MaestroFlags {
  outDir: string;
  app?: string[];
  skipUnsupported?: boolean;
  json?: boolean;
}

const MODES = ["config", "sample", "runScenario", "validate", "emit", "diffText"];

function fraction(text: string): number {
  if (!/^\d*\.?\d+$/.test(text) || Number(text) > 1)
    throw new InvalidArgumentError("Give a number from 0 to 1.");
  return Number(text);
}

function browsers(text: string): Browser[] {
  const parsed = browserSchema
    .array()
    .safeParse(text.split(",").map((name) => name.trim().replace(/^chrome$/, "chromium")));
  if (!parsed.success)
    throw new InvalidArgumentError("Give some of chrome, firefox and webkit, separated by commas.");
  return [...new Set(parsed.data)];
}

function mode(flags: string, description: string): Option {
  const option = new Option(flags, description);
  return option.conflicts(MODES.filter((other) => other !== option.attributeName()));
}

/** Adds run, with accept, pack install and import maestro. Its flags may stand before or after those words. */
export function addRunCommand(command: (name: string, description: string) => Command): void {
  const run = command("run", "run scenarios across web, processes, HTTP and the phone")
    .argument("[path]", "a scenario, or a sample's folder; by default, the nearest .mirroir/mirroir.yaml")
    .addOption(mode("--config <file>", "run this plan"))
    .addOption(mode("--sample <dir>", "run the scenarios of one SAMPLE.md"))
    .addOption(mode("--run-scenario <file>", "run one scenario"))
    .addOption(mode("--validate <file>", "check a scenario, a SAMPLE.md or a plan, and run nothing"))
    .addOption(
      mode("--emit <format>", "write the path's scenarios as specs of Playwright Test").choices([
        "playwright",
      ]),
    )
    .addOption(mode("--diff-text <files...>", "compare two texts, the old and the new, as drift does"))
    .option("--levenshtein-threshold <ratio>", "for --diff-text (default: 0.2)", fraction)
    .addOption(
      new Option("--scenarios <set>", "the tier to run").choices(["must-pass", "nice-to-pass", "all"]),
    )
    .option("--strict", "with all: a failure in nice_to_pass fails the command too")
    .option("--shard <i/n>", "run only every nth scenario, from the ith", shard)
    .option(
      "--target <target>",
      "what ios blocks run on: iphone, sim:<twin>, ssh:<alias>/iphone, or a name in targets.json",
    )
    .option("--browsers <names>", "in place of each scenario's: chrome, firefox, webkit", browsers)
    .option("--headed", "show the browser")
    .option("--var <NAME=value>", "a variable's value (repeatable)", collect)
    .option("--confirm-destructive", "let ios and macos blocks send, pay or delete")
    .option("--report <path>", "where the summary goes", "mirroir-run-report.json")
    .option("--junit <path>", "write a JUnit report")
    .option("--skills <dir>", "a folder with scene skills and drift-defaults.yaml (or MIRROIR_SKILLS)")
    .option("--no-local", "ignore mirroir.local.yaml")
    .option("--compose-only", "write .mirroir/.build, and run nothing")
    .option("--recompose", "write .mirroir/.build even where it is fresh")
    .addOption(
      new Option("--no-compose", "run .mirroir/.build as it is").conflicts(["composeOnly", "recompose"]),
    )
    .addOption(
      new Option(
        "--locked",
        "fail if the lockfile is missing or stale, or an archetype has changed",
      ).conflicts("frozen"),
    )
    .option("--frozen", "the same, and fetch nothing")
    .option("-v, --verbose", "say more of each step")
    .addHelpText(
      "after",
      "\nExit: 0 pass, 1 failure, 2 bad usage, 65 drift and no failure, 66 only scenes out of budget.",
    )
    .action(async (path: string | undefined, flags: RunFlags) => {
      process.exitCode = await (await import("./run.js")).run(path, flags, false);
    });

  run
    .command("accept")
    .description("run, and make what it shows the baseline (refused in CI); it takes the flags of run")
    .argument("[path]", "a scenario, or a sample's folder")
    .action(async (path: string | undefined) => {
      process.exitCode = await (await import("./run.js")).run(path, run.opts<RunFlags>(), true);
    });

  run
    .command("pack")
    .description("packs of archetypes")
    .command("install")
    .description("install a pack from a git repository")
    .argument("<repo>", "a git URL or a path")
    .option("--ref <ref>", "a tag, branch or commit")
    .action(async (repo: string, { ref }: { ref?: string }) => {
      process.exitCode = await (await import("./run-tools.js")).install(repo, ref, run.opts<RunFlags>());
    });

  run
    .command("import")
    .description("turn another tool's tests into scenarios")
    .command("maestro")
    .description("write each Maestro flow as <name>.ios.yaml")
    .argument("<flow...>", "Maestro's YAML files")
    .option("-o, --out-dir <dir>", "where they go", ".")
    .option("--app <BUNDLE=NAME>", "the name under which an app is launched (repeatable)", collect)
    .option("--skip-unsupported", "leave a comment for what cannot be imported, and go on")
    .action(async (flows: string[], flags: MaestroFlags) => {
      process.exitCode = await (
        await import("./run-tools.js")
      ).maestro(flows, { ...flags, json: run.opts<RunFlags>().json });
    });
}
