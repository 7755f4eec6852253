import { createSimTarget } from "./sim/index.js";
import type { Target, TargetHost, TargetSpec } from "./target.js";
import { createWebTarget } from "./web/index.js";

export function openTarget(spec: TargetSpec, host: TargetHost): Target {
  return spec.type === "sim" ? createSimTarget(spec, host) : createWebTarget(spec, host);
}
