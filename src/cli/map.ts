import { resolve } from "node:path";
import { isChartOf } from "../effects/brief.js";
import { chartsOn, deviceKey } from "../journal/map/atlas.js";
import { screensOf } from "../journal/map/chart.js";
import { mermaidOf, outlineOf } from "../journal/map/outline.js";
import { writeChart } from "../journal/map/write.js";
import { InputError } from "../model/errors.js";
import { plural, quote } from "../model/text.js";
import { keptLines } from "../runtime/explorations.js";
import { EXIT, log, print, printJson } from "./io.js";
import { commandSetup } from "./setup.js";

export interface MapFlags {
  target?: string;
  mermaid?: boolean;
  output?: string;
  json?: boolean;
}

/** Shows the map that explorations and ordinary runs have made of an app. */
export async function map(app: string | undefined, flags: MapFlags): Promise<number> {
  const { places, targets } = commandSetup({ target: flags.target });
  const all = await chartsOn(places.journal, deviceKey(targets.start, places.cwd));
  const [chart, other] = all.filter((candidate) => app === undefined || isChartOf(candidate, app));
  if (!chart || other) {
    const names = all.map(({ app: name, origin }) => quote(origin ?? name)).join(", ");
    const problem = other
      ? "Name one app"
      : `There is no map${app === undefined ? "" : ` of ${quote(app)}`} on ${quote(targets.start)}`;
    throw new InputError(
      `${problem}. ${names ? `There are maps of ${names}.` : "`reprise explore` makes one."}`,
    );
  }
  const outline = outlineOf(chart);
  if (flags.output !== undefined) {
    const written = await writeChart(chart, await screensOf(chart, places.journal), resolve(flags.output));
    [
      ...keptLines(written),
      `Wrote ${plural(written.skills.length, "skill")}, the map and the twin to ${written.folder}`,
    ].forEach(log);
  }
  if (flags.json) printJson(outline);
  else if (flags.mermaid) print(mermaidOf(chart.map).trimEnd());
  else
    print(
      outline.screens
        .map(
          ({ id, title, path }) =>
            `${id.padEnd(5)} ${quote(title, 80)}${path?.length ? `  by ${path.map((label) => quote(label, 40)).join(" > ")}` : ""}`,
        )
        .join("\n"),
    );
  return EXIT.ok;
}
