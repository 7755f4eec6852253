import { groupBy } from "../../model/groups.js";
import { placeAt, placeName, type AppMap, type Place } from "../../model/map.js";
import { plural, quote } from "../../model/text.js";
import { withoutCounts } from "../../screen/map/look.js";
import { edgesOf, type Edge } from "./outline.js";

/** Two screens of different titles are one if this much of their texts is. */
const RENAMED_LIKENESS = 0.6;
const MOST_LISTED = 200;

interface Named {
  id: string;
  title: string;
}

interface NamedWay {
  from: string;
  to: string;
  label: string;
}

interface Changes<Item> {
  added: Item[];
  removed: Item[];
  renamed: { a: Item; b: Item }[];
}

export interface MapDiff {
  same: boolean;
  screens: Changes<Named>;
  ways: Changes<NamedWay>;
}

function likeness(one: Place, other: Place): number {
  const [texts, others] = [one, other].map(
    ({ marks, frame }) => new Set(marks.filter((mark) => mark !== frame.title && mark !== "back")),
  );
  const shared = [...(texts ?? [])].filter((text) => others?.has(text)).length;
  return shared / Math.max((texts?.size ?? 0) + (others?.size ?? 0) - shared, 1);
}

/** Only the ways that lead to another screen count: a control that stops doing so is a way removed. */
function waysOf(map: AppMap): { from: number; to: number; label: string }[] {
  const ids = new Map(map.places.map((_, id) => [placeName(id), id]));
  const leading = edgesOf(map).filter(({ from, to }: Edge) => from !== to);
  return leading.map(({ from, to, label }) => ({ from: ids.get(from) ?? 0, to: ids.get(to) ?? 0, label }));
}

/** For each screen of `a`, the one of `b` that it has become. The surest signs are tried first. */
function pairScreens(a: AppMap, b: AppMap): Map<number, number> {
  const [pairs, taken] = [new Map<number, number>(), new Set<number>()];
  const titleOf = (map: AppMap, id: number) => withoutCounts(placeAt(map, id).title);
  const pair = (id: number, candidates: number[], least = 0) => {
    const scored = candidates
      .filter((other) => !taken.has(other))
      .map((other) => ({ other, score: likeness(placeAt(a, id), placeAt(b, other)) }));
    const [best] = scored.sort((one, other) => other.score - one.score);
    if (pairs.has(id) || !best || best.score < least) return;
    pairs.set(id, best.other);
    taken.add(best.other);
  };
  const [fromA, fromB] = [groupBy(waysOf(a), ({ from }) => from), groupBy(waysOf(b), ({ from }) => from)];
  const alongWays = (needsTitle: boolean) => {
    // A Map's iterator also visits the pairs that are made meanwhile.
    for (const [id, twin] of pairs) {
      for (const { to, label } of fromA.get(id) ?? []) {
        const alike = (fromB.get(twin) ?? []).filter(
          (way) =>
            withoutCounts(way.label) === withoutCounts(label) &&
            (!needsTitle || titleOf(b, way.to) === titleOf(a, to)),
        );
        pair(
          to,
          alike.map((way) => way.to),
        );
      }
    }
  };
  const titled = groupBy([...b.places.keys()], (id) => titleOf(b, id));
  const unpaired = () => [...a.places.keys()].filter((id) => !pairs.has(id));
  if (titleOf(a, a.start) === titleOf(b, b.start)) pair(a.start, [b.start]);
  alongWays(true);
  for (const id of unpaired()) pair(id, titled.get(titleOf(a, id)) ?? []);
  pair(a.start, [b.start]);
  alongWays(false);
  const left = [...b.places.keys()].filter((id) => !taken.has(id));
  for (const id of unpaired()) pair(id, left, RENAMED_LIKENESS);
  return pairs;
}

export function diffMaps(a: AppMap, b: AppMap): MapDiff {
  const pairs = pairScreens(a, b);
  const taken = new Set(pairs.values());
  const named = (map: AppMap, id: number) => ({ id: placeName(id), title: placeAt(map, id).title });
  const screens = {
    added: [...b.places.keys()].filter((id) => !taken.has(id)).map((id) => named(b, id)),
    removed: [...a.places.keys()].filter((id) => !pairs.has(id)).map((id) => named(a, id)),
    renamed: [...pairs]
      .map(([id, twin]) => ({ a: named(a, id), b: named(b, twin) }))
      .filter((both) => withoutCounts(both.a.title) !== withoutCounts(both.b.title)),
  };
  const titled = (map: AppMap, { from, to, label }: ReturnType<typeof waysOf>[number]) => ({
    from: placeAt(map, from).title,
    to: placeAt(map, to).title,
    label,
  });
  const waiting = groupBy(waysOf(b), ({ from, to }) => `${from} ${to}`);
  const claim = (way: ReturnType<typeof waysOf>[number], needsLabel: boolean) => {
    const twins = waiting.get(`${pairs.get(way.from)} ${pairs.get(way.to)}`) ?? [];
    const at = twins.findIndex(
      ({ label }) => !needsLabel || withoutCounts(label) === withoutCounts(way.label),
    );
    return at < 0 ? undefined : twins.splice(at, 1)[0];
  };
  const ways: MapDiff["ways"] = { added: [], removed: [], renamed: [] };
  for (const way of waysOf(a).filter((way) => !claim(way, true))) {
    const twin = claim(way, false);
    if (twin) ways.renamed.push({ a: titled(a, way), b: titled(b, twin) });
    else ways.removed.push(titled(a, way));
  }
  ways.added = [...waiting.values()].flat().map((way) => titled(b, way));
  const same = [screens, ways].every(
    ({ added, removed, renamed }) => added.length + removed.length + renamed.length === 0,
  );
  return { same, screens, ways };
}

/** A line for each difference. */
export function mapDiffLines({ screens, ways }: MapDiff): string[] {
  const way = ({ from, to, label }: NamedWay) =>
    `${quote(label, 60)} from ${quote(from, 60)} to ${quote(to, 60)}`;
  const lines = [
    ...screens.added.map(({ title }) => `screen added: ${quote(title, 80)}`),
    ...screens.removed.map(({ title }) => `screen removed: ${quote(title, 80)}`),
    ...screens.renamed.map(({ a, b }) => `screen renamed: ${quote(a.title, 80)} to ${quote(b.title, 80)}`),
    ...ways.added.map((added) => `way added: ${way(added)}`),
    ...ways.removed.map((removed) => `way removed: ${way(removed)}`),
    ...ways.renamed.map(({ a, b }) => `way renamed: ${way(a)} is now ${quote(b.label, 60)}`),
  ];
  const more = lines.length - MOST_LISTED;
  return more > 0
    ? [...lines.slice(0, MOST_LISTED), `and ${plural(more, "more difference")}, which --json lists`]
    : lines;
}
