import { groupBy } from "../../model/groups.js";
import type { FindingKind } from "../../model/snapshot.js";
import type { Audit } from "../../screen/inspect/audit/index.js";
import type { Change } from "../../screen/inspect/diff.js";
import type { Snapshot } from "../../screen/inspect/snapshot.js";
import { pageOf, type Sheet } from "./sheet.js";

const MOST_NODES = 20;

function countsOf(items: { kind: string }[]): Record<string, number> {
  return Object.fromEntries(
    [...groupBy(items, ({ kind }) => kind)].map(([kind, { length }]) => [kind, length]),
  );
}

/** With `kinds`, only those. */
export function auditReport({ id, capturedAt, kind, notes }: Snapshot, audit: Audit, kinds?: FindingKind[]) {
  const isWanted = (item: { kind: FindingKind }) => !kinds?.length || kinds.includes(item.kind);
  const findings = audit.findings.filter(isWanted);
  return {
    ...{ snapshot_id: id, captured_at: capturedAt, source: kind },
    ...{ total: findings.length, counts: countsOf(findings), findings },
    unchecked: audit.unchecked.filter(isWanted),
    diagnostic_notes: [...notes, ...audit.notes],
  };
}

export type AuditReport = ReturnType<typeof auditReport>;

export function auditSheet(report: AuditReport, cursor: string | undefined): Sheet {
  return {
    most: report.total,
    write(count) {
      const { items, next } = pageOf(report.findings, cursor, count);
      const findings = items.map((finding) => ({ ...finding, nodes: finding.nodes.slice(0, MOST_NODES) }));
      return { ...report, findings, next };
    },
  };
}

export function diffSheet(a: Snapshot, b: Snapshot, changes: Change[], cursor: string | undefined): Sheet {
  const lacksStyles = [a, b].some(({ kind }) => kind !== "lookin" && kind !== "dom");
  const notes = [
    ...[a, b].flatMap(({ substitution }) => substitution ?? []),
    ...(a.kind === b.kind
      ? []
      : [`One was read as ${a.kind} and the other as ${b.kind}, so few nodes will pair up.`]),
    ...(lacksStyles ? ["Styles were not compared, as such a snapshot has none."] : []),
  ];
  return {
    most: changes.length,
    write(count) {
      const { items, next } = pageOf(changes, cursor, count);
      const totals = { same: changes.length === 0, total: changes.length, counts: countsOf(changes) };
      return { a: a.id, b: b.id, ...totals, changes: items, next, diagnostic_notes: notes };
    },
  };
}
