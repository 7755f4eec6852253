import { groupBy } from "../../model/groups.js";
import { isObject, sameJson } from "../../model/json.js";
import { rounded } from "./boxes.js";
import { roleOf, takesTaps } from "./roles.js";
import { captionOf, depthFirst, nameOf, type Tree, type ViewNode } from "./snapshot.js";

export interface Change {
  kind: "moved" | "resized" | "restyled" | "changed" | "appeared" | "gone";
  /** In the later snapshot; for what went, in the earlier. */
  node: string;
  /** Its id in the earlier snapshot, where that is another. */
  was?: string;
  name: string;
  /** What differs, each with its two values. */
  fields?: Record<string, { from: unknown; to: unknown }>;
  /** How many nodes inside it came or went with it. */
  inside?: number;
  /** It is in both snapshots, and hidden in one. */
  hidden?: true;
}

/** Rounding moves an edge by less. */
const LEAST = 0.25;

type Key = (node: ViewNode) => string | undefined;

const typeOf = ({ data }: ViewNode) => `${data.class_name}\0${data.ivar_names?.join() ?? ""}`;
const isNamed = ({ data }: ViewNode) => Boolean(data.ivar_names?.length);
const byContent: Key = (node) => `${typeOf(node)}\0${captionOf(node)}`;

/** Surest first. Ids alone will not do: another launch, or a reused cell, gives them to other views. */
const keys: Key[] = [
  (node) => `${node.id}\0${byContent(node)}`,
  byContent,
  (node) => (isNamed(node) || node.id.startsWith("oid:") ? `${node.id}\0${typeOf(node)}` : undefined),
  (node) => (isNamed(node) || node.children.length > 0 ? typeOf(node) : undefined),
  // A text that has changed where it stood. A control with another label is another control.
  (node) => {
    const { x, y } = node.data.frame ?? {};
    return takesTaps(roleOf(node.data)) ? undefined : `${typeOf(node)}\0${x}\0${y}`;
  },
];

/** For each node of `b` that `a` has too, that node. */
function pairUp(a: Tree, b: Tree): Map<ViewNode, ViewNode> {
  const earlierOf = new Map<ViewNode, ViewNode>();
  const taken = new Set<ViewNode>();
  const waiting: [ViewNode[], ViewNode[]][] = [[a.roots, b.roots]];
  const pair = (earlier: ViewNode[], later: ViewNode[], keyOf: Key, onlyUnique = false) => {
    const candidates = groupBy(
      earlier.filter((node) => !taken.has(node)),
      keyOf,
    );
    const unpaired = later.filter((node) => !earlierOf.has(node));
    for (const [key, nodes] of groupBy(unpaired, keyOf)) {
      const twins = key === undefined ? [] : (candidates.get(key) ?? []);
      if (onlyUnique && nodes.length + twins.length > 2) continue;
      for (const [index, node] of nodes.entries()) {
        const twin = twins[index];
        if (!twin) break;
        earlierOf.set(node, twin);
        taken.add(twin);
        if (node.children.length > 0) waiting.push([twin.children, node.children]);
      }
    }
  };
  const descend = () => {
    for (let next = waiting.pop(); next; next = waiting.pop()) for (const key of keys) pair(...next, key);
  };
  descend();
  // What has gone to another parent.
  const telling: Key = (node) => (isNamed(node) || node.data.text_values ? byContent(node) : undefined);
  pair(a.drawn, b.drawn, telling, true);
  descend();
  return earlierOf;
}

type Values = Record<string, unknown>;

function differing(from: Values, to: Values): Change["fields"] {
  if (sameJson(from, to)) return undefined;
  const brief = (value: unknown) => (isObject(value) ? (value.hex_string ?? value) : (value ?? null));
  const names = [...new Set([...Object.keys(from), ...Object.keys(to)])].filter((name) => {
    const [one, other] = [from[name], to[name]];
    return !sameJson(one, other);
  });
  if (names.length === 0) return undefined;
  return Object.fromEntries(names.map((name) => [name, { from: brief(from[name]), to: brief(to[name]) }]));
}

function styleOf({ data }: ViewNode): Values {
  const style = data.visual_evidence;
  // Padding moves a node's own text, though its box may stay.
  return {
    ...style,
    padding: data.layout_evidence?.padding,
    hidden: undefined,
    opacity: data.alpha ?? style?.opacity,
  };
}

function contentOf({ data }: ViewNode): Values {
  const scrolled = [data.bounds?.x ?? 0, data.bounds?.y ?? 0];
  return {
    text: data.text_values,
    state: data.state,
    scrolled,
    constraints: data.layout_evidence?.constraints,
  };
}

/** What only went along with its parent has not moved. */
function changesOf(earlier: ViewNode, later: ViewNode, hasSameParent: boolean): Change[] {
  const [from, to] = [earlier.box, later.box];
  const [ownFrom, ownTo] = hasSameParent ? [earlier, later].map(placeInParent) : [from, to];
  const measures = (...names: ("x" | "y" | "w" | "h")[]) => {
    if (!from || !to || !ownFrom || !ownTo) return undefined;
    const changed = names.filter((name) => Math.abs(ownFrom[name] - ownTo[name]) >= LEAST);
    if (changed.length === 0) return undefined;
    const values = (box: typeof from) =>
      Object.fromEntries(
        changed.map((name) => [{ x: "x", y: "y", w: "width", h: "height" }[name], rounded(box[name])]),
      );
    return differing(values(from), values(to));
  };
  const found = [
    ["moved", measures("x", "y")],
    ["resized", measures("w", "h")],
    ["restyled", differing(styleOf(earlier), styleOf(later))],
    ["changed", differing(contentOf(earlier), contentOf(later))],
  ] as const;
  const was = earlier.id === later.id ? undefined : earlier.id;
  return found.flatMap(([kind, fields]) =>
    fields ? { kind, node: later.id, was, name: nameOf(later), fields } : [],
  );
}

function placeInParent({ box, parent }: ViewNode) {
  const origin = (at: "x" | "y") => (parent?.box?.[at] ?? 0) - (parent?.data.bounds?.[at] ?? 0);
  return box && { ...box, x: box.x - origin("x"), y: box.y - origin("y") };
}

/** The outermost nodes of a tree that show in it and not in the other. */
function onlyIn(tree: Tree, twinOf: Map<ViewNode, ViewNode>, kind: "appeared" | "gone"): Change[] {
  const isAlone = (node: ViewNode | undefined) =>
    node?.hidden === false && twinOf.get(node)?.hidden !== false;
  return tree.drawn
    .filter((node) => isAlone(node) && !isAlone(node.parent))
    .map((node) => {
      const inside = [...depthFirst(node.children)].filter(isAlone).length || undefined;
      return { kind, node: node.id, name: nameOf(node), inside, hidden: twinOf.has(node) || undefined };
    });
}

export function diffTrees(a: Tree, b: Tree): Change[] {
  const earlierOf = pairUp(a, b);
  const laterOf = new Map([...earlierOf].map(([later, earlier]) => [earlier, later]));
  const kept = b.drawn.flatMap((later) => {
    const earlier = earlierOf.get(later);
    if (!earlier || earlier.hidden || later.hidden) return [];
    return changesOf(earlier, later, earlier.parent === (later.parent && earlierOf.get(later.parent)));
  });
  return [...onlyIn(b, earlierOf, "appeared"), ...onlyIn(a, laterOf, "gone"), ...kept];
}
