import { placeAt, placeName, type AppMap } from "../../model/map.js";
import { suggestion } from "../../model/suggest.js";
import { firstFew, fold, quote } from "../../model/text.js";
import { withoutCounts } from "./look.js";
import { forwardHops, pathIn, treeOf } from "./route.js";

const MOST_LISTED = 12;

/** The screens that a name means: an id, a title, the label that leads there, or a path such as "Shop > Hats". */
export function placesNamed(map: AppMap, name: string): number[] {
  const ids = [...map.places.keys()];
  const tree = treeOf(map);
  const parts = name.split(/\s[>›]\s/).map(withoutCounts);
  const namesOf = (id: number) =>
    [placeAt(map, id).title, tree.get(id)?.control.text ?? ""].map(withoutCounts);
  const endsPath = (id: number) => {
    const path = [map.start, ...pathIn(tree, id).map(({ to }) => to)].slice(-parts.length);
    return (
      path.at(-1) === id &&
      path.length === parts.length &&
      path.every((step, at) => namesOf(step).includes(parts[at] ?? ""))
    );
  };
  const hops = ids.flatMap((id) => forwardHops(map, id));
  const ledToByName = new Set(
    hops.filter(({ control }) => withoutCounts(control.text) === withoutCounts(name)).map(({ to }) => to),
  );
  const tiers = [
    (id: number) => fold(placeAt(map, id).title) === fold(name),
    (id: number) => withoutCounts(placeAt(map, id).title) === withoutCounts(name),
    (id: number) => placeName(id) === fold(name),
    endsPath,
    (id: number) => ledToByName.has(id),
  ];
  return tiers.map((tier) => ids.filter(tier)).find(({ length }) => length > 0) ?? [];
}

/** Why a name means no single screen. */
export function whyUnclear(map: AppMap, name: string, found: number[]): string {
  const tree = treeOf(map);
  const listed = (items: string[]) => firstFew(items, MOST_LISTED);
  if (found.length > 0) {
    const pathOf = (id: number) => pathIn(tree, id).map(({ control }) => control.text);
    const choices = found.map(
      (id) => `${placeName(id)} (${quote(pathOf(id).join(" > ") || placeAt(map, id).title)})`,
    );
    return `${found.length} screens are named ${quote(name)}. Give an id or a path: ${listed(choices)}.`;
  }
  const titles = [...new Set(map.places.map(({ title }) => title))];
  return `The map has no screen named ${quote(name)}.${suggestion(name, titles)} It has ${listed(titles.map((title) => quote(title, 60)))}. generate_skill explores further.`;
}
