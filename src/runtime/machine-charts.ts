import { StateMachine, type AnyStateMachine, type AnyStateNode } from "xstate";
import { runMachine } from "../machines/run.js";
import { isObject } from "../model/json.js";

/** What is drawn for a guard that was written inline, which tells a reader nothing. */
export const UNNAMED_GUARD = "unnamed";

/** One level of a chart. A state that has states of its own has another. */
export interface StateChart {
  initial?: string;
  states: { name: string; isFinal: boolean; inner?: StateChart }[];
  /** Without `from`, it is taken in any of these states. */
  arrows: { from?: string; to: string; label: string }[];
}

/** The chart of every machine that a run can invoke, by the name under which a journal gives its state. */
export function machineCharts(): Record<string, StateChart> {
  const charts: Record<string, StateChart> = {};
  const seen = new Set<AnyStateMachine>();
  const visit = (name: string, machine: AnyStateMachine) => {
    if (seen.has(machine) && name in charts) return;
    seen.add(machine);
    const chart = chartOf(machine.root);
    // The aide's own playback has a stand-in under the aide's name.
    if (chart.states.length > (charts[name]?.states.length ?? 0)) charts[name] = chart;
    const actors: Record<string, unknown> = machine.implementations.actors;
    for (const { id, src } of within(machine.root).flatMap(({ invoke }) => invoke)) {
      const logic = typeof src === "string" ? actors[src] : src;
      if (logic instanceof StateMachine) visit(id, logic as AnyStateMachine);
    }
  };
  visit("run", runMachine);
  return charts;
}

function childrenOf(node: AnyStateNode): AnyStateNode[] {
  return Object.values(node.states);
}

function within(node: AnyStateNode): AnyStateNode[] {
  return [node, ...childrenOf(node).flatMap(within)];
}

function chartOf(node: AnyStateNode): StateChart {
  const children = childrenOf(node);
  const holder = (inner: AnyStateNode) => children.find((child) => within(child).includes(inner))?.key;
  const arrows = within(node).flatMap((source) =>
    [...[...source.transitions.values()].flat(), ...(source.always ?? [])].flatMap(
      ({ target = [], eventType, guard }) =>
        target.flatMap((end) => {
          const [from, to] = [holder(source), holder(end)];
          if (to === undefined || to === from) return [];
          return [{ from, to, label: labelOf(eventType, guard) || lastResortOf(source, node) }];
        }),
    ),
  );
  return {
    initial: node.initial.target[0]?.key,
    states: children.map((child) => ({
      name: child.key,
      isFinal: child.type === "final",
      inner: childrenOf(child).length > 0 ? chartOf(child) : undefined,
    })),
    arrows,
  };
}

/** Such as: mishap [wasNeverSent]. The names that XState generates for its own events are cut short. */
function labelOf(event: unknown, guard: unknown): string {
  const trigger = typeof event === "string" && event.replace(/^xstate\.(done|error)\..*/, "$1");
  return [trigger, guard !== undefined && `[${guardText(guard)}]`].filter(Boolean).join(" ");
}

/** Such as: is spawn */
function guardText(guard: unknown): string {
  const { type, params } = isObject(guard) ? guard : { type: guard, params: undefined };
  if (typeof type !== "string") return UNNAMED_GUARD;
  return typeof params === "string" ? `${type} ${params}` : type;
}

/** The label of an arrow with no event and no guard. One that leaves from deeper in says from where. */
function lastResortOf(source: AnyStateNode, level: AnyStateNode): string {
  const isOnlyWay = source.always?.length === 1;
  if (source.parent === level) return isOnlyWay ? "then" : "otherwise";
  return `${isOnlyWay ? "after" : "otherwise from"} ${source.key}`;
}
