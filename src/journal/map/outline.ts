import { placeName, type AppMap, type Way } from "../../model/map.js";
import { tidy } from "../../model/text.js";
import { destination, exitOf, pathIn, treeOf } from "../../screen/map/route.js";
import type { Chart } from "./chart.js";

const MAP_FORMAT = 1;

export interface Edge {
  from: string;
  /** The screen itself, where the control leads to no other. */
  to: string;
  label: string;
  kind: Way["kind"];
  /** It was not tapped here: the same tab or link was on another screen, or its address leads out. */
  inferred?: true;
}

export function edgesOf(map: AppMap): Edge[] {
  const tree = treeOf(map);
  return map.places.flatMap(({ controls }, from) =>
    controls.flatMap((control): Edge[] => {
      const way = map.ways[control.way];
      if (!way || ((control.exit || way.kind === "back") && tree.get(way.to ?? -1)?.control !== control))
        return [];
      const to = destination(way, from, control);
      // The tab that leads to this screen was not tapped on it.
      if (way.kind === "tab" && to === undefined) return [];
      const kind =
        to === undefined
          ? way.to === from && way.from !== from
            ? "dead"
            : way.kind
          : way.kind !== "dead"
            ? way.kind
            : control.tab
              ? "tab"
              : "push";
      const inferred =
        way.from !== from || (way.kind === "external" && control.href !== undefined) || undefined;
      return [
        { from: placeName(from), to: placeName(to ?? from), label: control.text || "Back", kind, inferred },
      ];
    }),
  );
}

/** A map as users get it; docs/explore.md has the format. */
export function outlineOf({ app, target, date, complete, map }: Chart) {
  const tree = treeOf(map);
  const screens = map.places.map(({ title, depth, recipe, sampled, skipped }, id) => {
    const back = exitOf(map, id)?.way.to;
    return {
      ...{ id: placeName(id), title, depth, recipe, sampled },
      path: tree.has(id) ? pathIn(tree, id).map(({ control }) => control.text || "Back") : undefined,
      back: back === undefined ? undefined : placeName(back),
      skipped: skipped.length > 0 ? skipped.map(({ text, why }) => ({ label: text, why })) : undefined,
    };
  });
  return {
    format: MAP_FORMAT,
    app,
    target,
    date,
    complete,
    start: placeName(map.start),
    screens,
    edges: edgesOf(map),
  };
}

/** A screen's text cannot become Mermaid's syntax or HTML. */
function inMermaid(text: string): string {
  return `"${tidy(text).replace(/[^\p{L}\p{N}\p{M} .,'?!/+-]/gu, (sign) => `#${sign.codePointAt(0)};`) || " "}"`;
}

/** The ways that lead to another screen. A tab or link that many screens share is drawn once. */
export function mermaidOf(map: AppMap): string {
  const arrows = { push: "-->", tab: "==>", modal: "-.->", back: "-.->" };
  const lines = edgesOf(map).flatMap(({ from, to, label, kind, inferred }) =>
    from === to || inferred || kind === "dead" || kind === "toggle" || kind === "external"
      ? []
      : [`${from} ${arrows[kind]}|${inMermaid(label)}| ${to}`],
  );
  const nodes = map.places.map(
    ({ title, over }, id) => `${placeName(id)}${over ? `([${inMermaid(title)}])` : `[${inMermaid(title)}]`}`,
  );
  return `${["flowchart LR", ...nodes, ...lines].join("\n  ")}\n`;
}
