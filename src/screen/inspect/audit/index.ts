import { groupBy } from "../../../model/groups.js";
import { findingKinds, type FindingKind, type SnapshotKind } from "../../../model/snapshot.js";
import { plural } from "../../../model/text.js";
import { nameOf, type Tree } from "../snapshot.js";
import { misaligned } from "./alignment.js";
import type { Pixels } from "./colors.js";
import { lowContrast } from "./contrast.js";
import { cutOff } from "./edges.js";
import type { Flaw } from "./finding.js";
import { unevenGaps } from "./gaps.js";
import { overlaps } from "./overlaps.js";
import { sceneOf } from "./shapes.js";
import { smallTargets } from "./targets.js";

export interface Finding {
  kind: FindingKind;
  /** Ids, the one at fault first. */
  nodes: string[];
  detail: string;
}

export interface Audit {
  findings: Finding[];
  /** What this snapshot cannot show, wholly or in part. No finding of such a kind is no pass. */
  unchecked: { kind: FindingKind; why: string }[];
  notes: string[];
}

export interface AuditOptions {
  /** The least width and height of a tap target, in place of the platform's. */
  minTarget?: number;
  pixels?: Pixels;
}

/** More flaws of one cause than this are told as one. */
const FEW = 3;

const ONLY_SHOWN = "A screen's elements are only what shows of them. The live target may have a hierarchy.";
const ESTIMATES = "Boxes that are read from pixels are estimates.";
const ONLY_TWINS = "Only like controls were compared, as this snapshot has no styles.";

const blind: Record<SnapshotKind, Partial<Record<FindingKind, string>>> = {
  lookin: {},
  dom: {},
  tree: { clipped: "An accessibility tree does not say what cuts its children." },
  screen: { clipped: ONLY_SHOWN, off_screen: ONLY_SHOWN },
  ocr: {
    clipped: ONLY_SHOWN,
    off_screen: ONLY_SHOWN,
    misaligned: ESTIMATES,
    overlap: ESTIMATES,
    small_target: ESTIMATES,
    uneven_gap: ESTIMATES,
  },
};

const blank: Partial<Record<FindingKind, string>> = Object.fromEntries(
  findingKinds.map((kind) => [kind, "Nothing shows in this snapshot, or its screen has no size."]),
);

export function audit(tree: Tree, { minTarget, pixels }: AuditOptions = {}): Audit {
  const scene = sceneOf(tree);
  const slips = misaligned(scene);
  const { flaws: cuts, shortened } = cutOff(scene);
  const contrast = lowContrast(scene, pixels);
  const cannot = scene.shapes.length > 0 && tree.size.w > 0 && tree.size.h > 0 ? blind[tree.kind] : blank;
  const flaws = [
    slips,
    unevenGaps(scene, slips),
    cuts,
    overlaps(scene),
    smallTargets(scene, minTarget),
    contrast.flaws,
  ]
    .flat()
    .filter(({ kind }) => !cannot[kind]);
  const { none, styles, pixels: measured } = contrast.counts;
  const lack = pixels ? "the picture does not show them" : "there is no picture";
  const partly: Partial<Record<FindingKind, string | false>> = {
    misaligned: tree.kind !== "dom" && tree.kind !== "lookin" && ONLY_TWINS,
    overlap: scene.flat && "Only controls were compared, and none that is covered.",
    low_contrast:
      none > 0 &&
      `${none} of ${plural(none + styles + measured, "text")} could not be measured: no styles give their colours, and ${lack}.`,
  };
  const cut = shortened.filter((shape) => !cuts.some(({ shapes }) => shapes[0] === shape));
  const named = cut.slice(0, FEW).map(({ node }) => node.id);
  return {
    findings: gathered(flaws),
    unchecked: findingKinds.flatMap((kind) => {
      const why = cannot[kind] ?? partly[kind];
      return why ? { kind, why } : [];
    }),
    notes: [
      ...(measured > 0
        ? [`The contrast of ${plural(measured, "text")} was estimated from the picture.`]
        : []),
      ...(cut.length > 0
        ? [
            `An ellipsis or a line break may shorten ${plural(cut.length, "text")}, such as ${named.join(", ")}. That counts as meant.`,
          ]
        : []),
    ],
  };
}

function gathered(flaws: Flaw[]): Finding[] {
  const finding = ({ kind, shapes, says }: Flaw): Finding => ({
    kind,
    nodes: shapes.map(({ node }) => node.id),
    detail: `${nameOf(shapes[0].node)} ${says}`,
  });
  const groups = groupBy(flaws, (flaw) => (flaw.cause === undefined ? flaw : `${flaw.kind} ${flaw.cause}`));
  return [...groups.values()].flatMap(([first, ...rest]) => {
    if (!first) return [];
    if (rest.length < FEW) return [first, ...rest].map(finding);
    const shapes: Flaw["shapes"] = [first.shapes[0], ...rest.map(({ shapes: [shape] }) => shape)];
    return finding({ ...first, shapes, says: `${first.says} So it is with ${rest.length} more.` });
  });
}
