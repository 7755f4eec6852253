import { InvalidArgumentError, Option, type Command } from "commander";
import type { MigrateOptions } from "../runtime/migrate.js";
import { atLeastOne, collect, EXIT, print, printJson, seconds, warn } from "./io.js";
import type { TestFlags } from "./test.js";

export function shard(text: string): TestFlags["shard"] {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  if (index < 1 || index > count)
    throw new InvalidArgumentError("Give i/n, with i from 1 to n, such as 2/4.");
  return { index, count };
}

function withReports(base: Command): Command {
  return base
    .option("--var <NAME=value>", "a variable's value (repeatable)", collect)
    .option("--junit <path>", "write a JUnit report")
    .option("--report-json <path>", "write a report in the shape of Playwright's")
    .option("--capture <key>", "put the last screen's text in that report, under this key")
    .option(
      "--screenshot-dir <dir>",
      "where screenshots and a failure's journal go (default: reprise-test-results)",
    )
    .option("-v, --verbose", "say more of each step");
}

/** Adds test, compile, resume and migrate. `command` makes one that has --json. */
export function addSkillCommands(
  command: (name: string, description: string) => Command,
  help: { run: string; target: string },
): void {
  const playing = (base: Command) =>
    withReports(base)
      .option("--target <target>", help.target)
      .option("--timeout <seconds>", "how long a tap or a wait looks for its label", seconds)
      .option("--confirm-destructive", "let the skills send, pay or delete");

  playing(command("test", "play skills, each as a run of its own"))
    .argument("[skill...]", "paths, folders, names or * patterns; by default, all in the skills folders")
    .option("--dry-run", "check the skills without playing them")
    .option("--no-compiled", "ignore compiled files")
    .option("--no-auto-recompile", "leave the compiled file as it is when a step is healed")
    .option("--fail-on-heal", "count a healed step as a failure")
    .option("--from-step <number>", "start at this step, on the screen as it is", atLeastOne)
    .option("--shard <i/n>", "play only every nth skill, from the ith", shard)
    .option(
      "--agent [name]",
      "have a model diagnose each failure: this agent, which also follows prose, or the one in the settings",
    )
    .action(async (skills: string[], flags: TestFlags) => {
      process.exitCode = await (await import("./test.js")).test(skills, flags);
    });

  playing(command("compile", "play skills live, and keep their screens in compiled files"))
    .argument("<skill...>", "paths, folders, names or * patterns")
    .action(async (skills: string[], flags: TestFlags) => {
      process.exitCode = await (await import("./test.js")).compile(skills, flags);
    });

  withReports(command("resume", "go on with a run whose process died, repeating no action"))
    .argument("<run>", help.run)
    .action(async (run: string, flags: TestFlags) => {
      process.exitCode = await (await import("./resume.js")).resume(run, flags);
    });

  command("migrate", "turn YAML skills into Markdown, and Markdown into YAML")
    .argument("[skill...]", "files")
    .option("--dir <folder>", "every skill under this folder")
    .addOption(new Option("--to <format>", "with --dir: the format to write").choices(["md", "yaml"]))
    .option("--output-dir <folder>", "where to write; by default, beside each file")
    .option("--dry-run", "print, and write nothing")
    .option("--force", "replace a file that exists")
    .action(async (files: string[], flags: Omit<MigrateOptions, "cwd"> & { json?: boolean }) => {
      const migrations = (await import("../runtime/migrate.js")).migrate(files, {
        ...flags,
        cwd: process.cwd(),
      });
      const ok = migrations.every(({ error }) => error === undefined);
      for (const { to, text, error } of migrations) {
        if (error !== undefined) warn(error);
        else if (!flags.json) print(text?.trimEnd() ?? `Wrote ${to}`);
      }
      if (flags.json) printJson({ ok, files: migrations });
      process.exitCode = ok ? EXIT.ok : EXIT.failed;
    });
}
