import { Option, type Command } from "commander";
import type { ExploreFlags } from "./explore.js";
import { atLeastOne, collect, seconds, wholeNumber } from "./io.js";
import type { MapFlags } from "./map.js";

/** Adds explore and map. `command` makes one that has --json. */
export function addMapCommands(
  command: (name: string, description: string) => Command,
  help: { target: string },
): void {
  command("explore", "map an app, and write its skills and its simulated twin")
    .argument("<app>", "the app's name")
    .option("--target <target>", help.target)
    .option("--goal <screen>", "look for this screen, and stop there (repeatable)", collect)
    .option("--seed <number>", "shuffle the order of equal controls", wholeNumber)
    .option("--max-screens <number>", "default: 30", atLeastOne)
    .option("--max-depth <taps>", "default: 6", wholeNumber)
    .option("--max-time <seconds>", "default: 300", seconds)
    .addOption(new Option("--explorer <order>", "breadth first or depth first").choices(["bfs", "dfs"]))
    .addOption(
      new Option("--strategy <kind>", "by default, as fits the app").choices(["mobile", "social", "desktop"]),
    )
    .option("--no-fresh", "go on from the app's map")
    .option("--skip-calibration", "match no recipe")
    .option("--var <NAME=value>", "a variable of the APP.md's credentials (repeatable)", collect)
    .option(
      "-o, --output <folder>",
      "where the skills, the map and the twin go; by default, the run's folder",
    )
    .action(async (app: string, flags: ExploreFlags) => {
      process.exitCode = await (await import("./explore.js")).explore(app, flags);
    });

  command("map", "show the map that explorations and other runs have made of an app")
    .argument("[app]", "needed where the target has several")
    .option("--target <target>", help.target)
    .option("--mermaid", "print it as a Mermaid flowchart")
    .option("-o, --output <folder>", "also write its skills, the map and the twin")
    .action(async (app: string | undefined, flags: MapFlags) => {
      process.exitCode = await (await import("./map.js")).map(app, flags);
    });
}
