import { accessSync, constants } from "node:fs";
import { atMost, untilAborted } from "../effects/waiting.js";
import type { HealthCheck, Target, TargetStatus } from "../effects/targets/target.js";
import { InputError, messageOf, Refusal } from "../model/errors.js";
import { plural } from "../model/text.js";
import { statusFields } from "../tools/desktop/looks.js";
import type { DeviceQuery, Tool } from "../tools/tool.js";
import type { LiveRun } from "./live.js";
import { probeTarget } from "./probe.js";
import type { Setup } from "./setup.js";
import { version } from "./version.js";

const REFRESH_MS = 5000;
const stateNames = {
  idle: "not started",
  connected: "connected",
  paused: "paused",
  windowless: "no window",
  lost: "not running",
};

/** Answers a question about a device. `hidden` holds the tools that the user's rules close. */
export function deviceReport(
  query: DeviceQuery,
  run: LiveRun,
  setup: Setup,
  hidden: Tool[],
): Promise<string> {
  const { about, target = run.activeTarget } = query;
  const reports = {
    status: () => statusReport(run, target, setup, hidden),
    desk: () => deskReport(run, target, setup, hidden),
    health: () => healthReport(run, target, setup),
    orientation: () => orientationReport(run, target),
    targets: () => targetsReport(run, setup),
  };
  return reports[about]();
}

function sizeText({ size }: TargetStatus): string {
  return `${size.w}x${size.h}`;
}

function orientation({ size }: TargetStatus): string {
  return size.h > size.w ? "portrait" : "landscape";
}

/** A target that does not answer must not keep `status` from answering. */
async function freshStatus(target: Target): Promise<TargetStatus> {
  if (target.refresh) await atMost(REFRESH_MS, target.refresh());
  return target.status();
}

async function orientationReport(run: LiveRun, name: string): Promise<string> {
  const status = await freshStatus(run.gateway.device(name).target);
  if (status.size.w === 0) throw new InputError(status.detail ?? "The target has not answered. Try again.");
  return `Orientation: ${orientation(status)} (window: ${sizeText(status)})`;
}

async function statusReport(
  run: LiveRun,
  name: string,
  { permissions, warnings }: Setup,
  hidden: Tool[],
): Promise<string> {
  const { target, spec } = run.gateway.device(name);
  const status = await freshStatus(target);
  const position = status.at ? ` pos=(${status.at.x},${status.at.y}),` : "";
  const active = `Connected — ${spec.type === "iphone" ? "mirroring" : name} active (window: ${sizeText(status)},${position} ${orientation(status)})`;
  const lead = {
    connected: spec.type === "iphone" ? `${active}\nTarget: ${name}` : active,
    idle: target.refresh
      ? `Starting — ${name} has not answered yet`
      : `${active}; it starts with the first call that needs it`,
    paused: `Paused — ${name}`,
    windowless: `No window — ${name}`,
    lost: `Not running — ${name}`,
  }[status.state];
  return [
    lead,
    ...(status.detail ? [status.detail] : []),
    `Run ${run.journal.id}, ${run.openCalls === 0 ? "idle" : `${plural(run.openCalls, "call")} in progress`}; journal: ${run.journal.path}`,
    ...(hidden.length === 0 ? ["Hidden tools: none"] : hiddenLines(hidden, permissions)),
    ...warnings,
  ].join("\n");
}

/** Tools that are closed for one reason share its explanation. */
function hiddenLines(hidden: Tool[], permissions: Setup["permissions"]): string[] {
  const reasons = new Map<string, string[]>();
  for (const { name: tool } of hidden) {
    const reason = (permissions.refusalOf(tool) ?? "").replaceAll(
      new RegExp(`^${tool}\\b|(?<=")${tool}(?=")`, "g"),
      "<tool>",
    );
    reasons.set(reason, [...(reasons.get(reason) ?? []), tool]);
  }
  return [...reasons].map(([reason, tools]) => `Hidden tools: ${tools.join(", ")}. ${reason}`);
}

/** `status` in the desktop's vocabulary. */
async function deskReport(
  run: LiveRun,
  name: string,
  { permissions, warnings, settings }: Setup,
  hidden: Tool[],
): Promise<string> {
  const start = performance.now();
  const signal = AbortSignal.timeout(settings.effectTimeoutSeconds * 1000);
  const desk = await untilAborted(run.gateway.device(name).desk(), signal).catch((error: unknown) => {
    throw new Refusal(
      signal.aborted
        ? `The target ${name} has not answered. Try again, or run \`reprise doctor\`.`
        : messageOf(error),
    );
  });
  const notes = [...hiddenLines(hidden, permissions), ...warnings];
  return JSON.stringify({
    version,
    ...statusFields(desk, run.gateway.models),
    ...{ target: name, run: run.journal.id, notes: notes.length > 0 ? notes : undefined },
    took_ms: Math.round(performance.now() - start),
  });
}

async function targetsReport(run: LiveRun, { targets, policy }: Setup): Promise<string> {
  const about = async (name: string) => {
    try {
      const { gateway } = run;
      const status = await freshStatus(
        gateway.opened(name)?.target ?? probeTarget(targets.specOf(name), policy, gateway.natives),
      );
      const size = status.size.w > 0 ? sizeText(status) : "no window";
      return `${stateNames[status.state]} (${size}) [${status.actions.join(", ")}]`;
    } catch (error) {
      return `unavailable (no window) ${messageOf(error)}`;
    }
  };
  const line = async (name: string) =>
    `- ${name}${name === run.activeTarget ? " (active)" : ""}: ${await about(name)}`;
  return (await Promise.all(targets.names.map(line))).join("\n");
}

async function healthReport(
  run: LiveRun,
  target: string,
  { permissions, warnings, settings }: Setup,
): Promise<string> {
  const attempt = async (
    name: string,
    check: () => Promise<HealthCheck[]> | HealthCheck[],
  ): Promise<HealthCheck[]> => {
    try {
      return await check();
    } catch (error) {
      return [{ name, level: "fail", detail: messageOf(error) }];
    }
  };
  const { fault } = permissions;
  const signal = AbortSignal.timeout(settings.effectTimeoutSeconds * 1000);
  const checks: HealthCheck[] = [
    ...(await attempt("target", () =>
      untilAborted(run.gateway.device(target).target.checkHealth(signal), signal),
    )),
    ...(await attempt("journal", () => {
      accessSync(run.journal.path, constants.W_OK);
      run.journal.flush(true);
      return [{ name: "journal", level: "ok", detail: run.journal.path }];
    })),
    {
      name: "permissions",
      level: fault ? "fail" : "ok",
      detail: fault ?? "every permissions file can be read",
    },
    ...warnings.map((detail): HealthCheck => ({ name: "settings", level: "warn", detail })),
  ];
  const tags = { ok: "[ok]", warn: "[WARN]", fail: "[FAIL]" };
  const lines = checks.map(({ name, level, detail }) => `${tags[level]} ${name}: ${detail}`);
  return [
    checks.every(({ level }) => level === "ok") ? "All checks passed" : "Issues detected",
    "",
    ...lines,
  ].join("\n");
}
