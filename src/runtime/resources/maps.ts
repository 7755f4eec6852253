import { sha256 } from "../../journal/files.js";
import { chartsByKey } from "../../journal/map/atlas.js";
import { mermaidOf, outlineOf } from "../../journal/map/outline.js";
import { InputError } from "../../model/errors.js";
import { clip, quote } from "../../model/text.js";
import type { Places } from "../config/places.js";
import { Sheet, type Paging } from "./pages.js";
import type { Address, Content } from "./resource.js";

export async function readMaps(
  { name, part, paging }: Address,
  places: Places,
): Promise<Content[] | undefined> {
  const charts = Object.entries(await chartsByKey(places.journal)).map(([key, chart]) => ({
    id: sha256(key).slice(0, 12),
    chart,
  }));
  if (name === undefined) {
    const maps = charts.map(({ id, chart: { app, target, date, map } }) => ({
      uri: `${paging.base}/${id}`,
      app,
      target,
      date,
      screens: map.places.length,
    }));
    return [{ json: pageOf("maps", maps, paging) }];
  }
  const { chart } = charts.find(({ id }) => id === name) ?? {};
  if (!chart) throw new InputError(`There is no map ${quote(name)}. reprise://maps lists them.`);
  if (part !== undefined) return part === "mermaid" ? [paging.of(mermaidOf(chart.map).trimEnd())] : undefined;
  const { screens, edges, app, target, date, complete } = outlineOf(chart);
  const linked = screens.map((screen) => ({
    ...screen,
    edges: edges.filter(({ from }) => from === screen.id),
  }));
  return [
    { json: { app, target, date, complete, total: screens.length, ...pageOf("screens", linked, paging) } },
  ];
}

function pageOf(key: string, all: object[], paging: Paging) {
  const [sheet, from] = [new Sheet(), paging.from(0)];
  const briefOf = (item: object) => ({
    begins: clip(JSON.stringify(item), 4000),
    omitted: "It is too long. `reprise map --json` gives it whole.",
  });
  const left = all.slice(from).findIndex((item) => !sheet.add(item, () => briefOf(item)));
  return { [key]: sheet.items, next: left < 0 ? undefined : paging.addressFrom(from + left) };
}
