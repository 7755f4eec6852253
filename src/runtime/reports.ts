import { accessSync, constants } from "node:fs";
import type { HealthCheck, TargetStatus } from "../effects/targets/target.js";
import { messageOf } from "../model/errors.js";
import { plural } from "../model/text.js";
import type { Tool } from "../tools/tool.js";
import type { LiveRun } from "./live.js";
import { probeTarget } from "./probe.js";
import type { Setup } from "./setup.js";

function sizeText({ size }: TargetStatus): string {
  return `${size.w}x${size.h}`;
}

export function statusReport(run: LiveRun, { permissions, warnings }: Setup, hidden: Tool[]): string {
  const name = run.activeTarget;
  const status = run.gateway.device(name).target.status();
  const window = `window: ${sizeText(status)}, ${status.size.h > status.size.w ? "portrait" : "landscape"}`;
  const lead = {
    connected: `Connected — ${name} active (${window})`,
    idle: `Connected — ${name} active (${window}); it starts with the first call that needs it`,
    lost: `Not running — ${name} was lost`,
  }[status.state];
  // Tools that are closed for one reason share its explanation.
  const reasons = new Map<string, string[]>();
  for (const { name: tool } of hidden) {
    const reason = (permissions.refusalOf(tool) ?? "").replaceAll(
      new RegExp(`^${tool}\\b|(?<=")${tool}(?=")`, "g"),
      "<tool>",
    );
    reasons.set(reason, [...(reasons.get(reason) ?? []), tool]);
  }
  return [
    lead,
    ...(status.detail ? [status.detail] : []),
    `Run ${run.journal.id}, ${run.openCalls === 0 ? "idle" : `${plural(run.openCalls, "call")} in progress`}; journal: ${run.journal.path}`,
    ...(hidden.length === 0 ? ["Hidden tools: none"] : []),
    ...[...reasons].map(([reason, tools]) => `Hidden tools: ${tools.join(", ")}. ${reason}`),
    ...warnings,
  ].join("\n");
}

export function targetsReport(run: LiveRun, { targets, policy }: Setup): string {
  const about = (name: string) => {
    try {
      const status = run.gateway.opened(name)?.target.status() ?? probeTarget(targets.specOf(name), policy);
      return `${status.state === "idle" ? "not started" : status.state} (${sizeText(status)}) [${status.actions.join(", ")}]`;
    } catch (error) {
      return `unavailable (no window) ${messageOf(error)}`;
    }
  };
  return targets.names
    .map((name) => `- ${name}${name === run.activeTarget ? " (active)" : ""}: ${about(name)}`)
    .join("\n");
}

export async function healthReport(
  run: LiveRun,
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
    ...(await attempt("target", () => run.gateway.device(run.activeTarget).target.checkHealth(signal))),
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
