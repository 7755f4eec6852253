import { untilAborted } from "../../effects/waiting.js";
import type { Natives } from "../../effects/natives.js";
import type { Policy } from "../../effects/policy.js";
import type { HealthCheck, Target, TargetSpec } from "../../effects/targets/target.js";
import { probeTarget } from "../probe.js";
import { attempt, fromHealth, passed, problem, problemOf, type Check } from "./check.js";
import { describeAreaCapture } from "./mac.js";

/** A browser may take half of this to start. */
const LIMIT_MS = 60_000;
/** These have lines of their own, whatever the target. */
const GENERAL_CHECKS = /^(ocr|icon model)$/i;

export interface Prober {
  policy: Policy;
  natives: Natives;
}

async function withTarget<Result>(
  spec: TargetSpec,
  { policy, natives }: Prober,
  use: (target: Target, signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const target = probeTarget(spec, policy, natives);
  const signal = AbortSignal.timeout(LIMIT_MS);
  try {
    return await untilAborted(use(target, signal), signal);
  } catch (error) {
    throw signal.aborted ? new Error("It did not answer in a minute. Restart it.", { cause: error }) : error;
  } finally {
    await target.close();
  }
}

async function healthOf(spec: TargetSpec, prober: Prober): Promise<HealthCheck[]> {
  const checks = await withTarget(spec, prober, (target, signal) => target.checkHealth(signal));
  return checks.filter(({ name }) => !GENERAL_CHECKS.test(name));
}

export async function checkChosenTarget(spec: TargetSpec, prober: Prober): Promise<Check[]> {
  try {
    return (await healthOf(spec, prober)).map((check) => fromHealth(check, `target ${check.name}`));
  } catch (error) {
    return [problemOf("target health", error)];
  }
}

/** The iphone target's own checks, under the names that a Mac user looks for. */
export async function checkMirroring(spec: TargetSpec, prober: Prober): Promise<Check[]> {
  const health = await healthOf(spec, prober).catch((error: unknown) => problemOf("iPhone Mirroring", error));
  const own = Array.isArray(health) ? health : [];
  const named = (key: string, name: string) => {
    const check = own.find((one) => one.name === key);
    return check && fromHealth(check, name);
  };
  return [
    Array.isArray(health)
      ? (named("process", "iPhone Mirroring") ?? passed("iPhone Mirroring", "running"))
      : health,
    named("window", "Mirroring connected") ??
      problem("Mirroring connected", "warned", "Not tried: iPhone Mirroring was not reached."),
    named("capture", "Screen capture") ??
      (await attempt("Screen capture", async () => describeAreaCapture(await prober.natives.desktop()))),
    ...own.filter(({ name }) => !/^(process|window|capture)$/.test(name)).map((check) => fromHealth(check)),
  ];
}

/** Only its status, so that no browser is started or attached to for a target that is not in use. */
export function checkOtherTarget(name: string, specOf: () => TargetSpec, prober: Prober): Promise<Check> {
  return attempt(`target ${name}`, () => {
    const spec = specOf();
    return withTarget(spec, prober, async (target) => {
      await target.refresh?.();
      const { state, detail } = target.status();
      if (state === "connected") return `${spec.type}, connected`;
      if (state === "idle") return `${spec.type}, not started`;
      throw new Error(detail ?? state);
    });
  });
}
