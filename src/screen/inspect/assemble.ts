import type { Screen } from "../../model/screen.js";
import {
  SNAPSHOT_FORMAT,
  type Color,
  type Hierarchy,
  type NodeData,
  type Part,
  type Rgba,
  type SnapshotDocument,
} from "../../model/snapshot.js";
import { fnv1a } from "../hash.js";
import { rectOf, rounded } from "./boxes.js";

const prefixes = { lookin: "oid", dom: "dom", tree: "ax", screen: "el", ocr: "el" };

/** Where and when a hierarchy was read. */
export interface Provenance extends Pick<Screen, "app" | "title" | "url"> {
  id: string;
  capturedAt: string;
  target: string;
  phone: boolean;
}

/** What a target read, in Lookin's format. */
export function documentOf(
  { kind, size, zoom, parts, notes }: Hierarchy,
  from: Provenance,
): SnapshotDocument {
  const nodes: NodeData[] = [];
  const idFor = idMaker(prefixes[kind]);
  const faded = new Set<NodeData | undefined>();
  for (const part of parts) {
    const parent = nodes[part.parent ?? -1];
    const node = nodeOf(part, idFor(part, parent?.node_id), parent);
    if (part.alpha === 0 || faded.has(parent)) faded.add(node);
    node.in_hidden_hierarchy = part.hidden === true || faded.has(node);
    parent?.child_ids?.push(node.node_id);
    nodes.push(node);
  }
  return {
    schema_version: SNAPSHOT_FORMAT,
    snapshot_id: from.id,
    captured_at: from.capturedAt,
    source: { exporter: "reprise", kind, phone: from.phone, zoom, notes },
    app: {
      app_name: from.app ?? from.title ?? "",
      bundle_id: from.url ?? "",
      device_description: from.target,
      os_description: "",
      screen: { width: size.w, height: size.h, scale: 1 },
    },
    visible_view_controller_names: [...new Set(parts.flatMap(({ page }) => page || []))],
    tree: {
      root_node_ids: nodes.filter(({ parent_id }) => !parent_id).map(({ node_id }) => node_id),
      node_count: nodes.length,
      nodes,
    },
  };
}

function nodeOf(part: Part, id: string, parent: NodeData | undefined): NodeData {
  const { type, names = [], classes = [], box, scrolled = { x: 0, y: 0 }, role, colors = {} } = part;
  const texts = [...new Set([part.text, part.label, part.value])].flatMap((text) => text || []);
  const origin = (at: "x" | "y") => (parent?.frame_to_root?.[at] ?? 0) - (parent?.bounds?.[at] ?? 0);
  const painted = Object.entries(colors).map(([key, color]) => [key, colorOf(color)] as const);
  const [hidden, alpha] = [part.hidden === true, part.alpha ?? 1];
  return {
    node_id: id,
    parent_id: parent?.node_id ?? null,
    child_ids: [],
    title: type,
    subtitle: names[0] ?? "",
    class_name: type,
    raw_class_name: [type, ...classes].join("."),
    class_chain: [type, ...classes],
    host_view_controller_name: part.page ?? parent?.host_view_controller_name ?? "",
    ivar_names: names,
    is_hidden: hidden,
    alpha,
    ...(box && {
      frame: rectOf({ ...box, x: box.x - origin("x"), y: box.y - origin("y") }),
      bounds: rectOf({ ...box, ...scrolled }),
      frame_to_root: rectOf(box),
    }),
    text_values: texts.length > 0 ? texts : undefined,
    layout_evidence: part.layout,
    visual_evidence: part.style && { hidden, opacity: alpha, ...part.style, ...Object.fromEntries(painted) },
    role,
    state: part.state?.length ? part.state : undefined,
    text_frames: part.lines?.map(rectOf),
    decorative: part.decorative,
  };
}

export function hexOf(color: Rgba): string {
  const channels = color[3] < 1 ? color : color.slice(0, 3);
  const digits = channels.map((channel) => Math.round(channel * 255).toString(16));
  return `#${digits.map((pair) => pair.padStart(2, "0")).join("")}`;
}

function colorOf(color: Rgba): Color {
  const bytes = color.slice(0, 3).map((channel) => Math.round(channel * 255));
  return {
    hex_string: hexOf(color),
    rgba_string: `(${[...bytes, ...(color[3] < 1 ? [rounded(color[3])] : [])].join(", ")})`,
    components: color.map((channel) => Math.round(channel * 1e4) / 1e4),
  };
}

/** Ids come from what a node is and whose child it is, so that a later reading gives it the same one. */
function idMaker(prefix: string): (part: Part, parent: string | undefined) => string {
  const uses = new Map<string, number>();
  return ({ names: [name = ""] = [], type, text, label }, parent) => {
    const stem = /^[\w-]{1,40}$/.test(name) ? name : hashOf(`${parent} ${type} ${text ?? label}`);
    const count = (uses.get(stem) ?? 0) + 1;
    uses.set(stem, count);
    return `${prefix}:${stem}${count > 1 ? `.${count}` : ""}`;
  };
}

function hashOf(text: string): string {
  return (fnv1a(text.split("")) >>> 2).toString(36);
}

/** A screen has no nesting: its elements are the children of one root, and those under something are hidden. */
export function hierarchyOf({ elements, covered = [], size, title, dialog, source }: Screen): Hierarchy {
  const root: Part = { type: "screen", box: { x: 0, y: 0, ...size }, page: dialog ?? title };
  const parts = [...elements, ...covered].map(({ role, text, value, state, box }, index): Part => ({
    ...{ parent: 0, type: role, role, text, value, state, box },
    hidden: index >= elements.length,
  }));
  return { kind: source ?? "screen", size, parts: [root, ...parts], notes: [] };
}
