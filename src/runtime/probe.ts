import { randomUUID } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Policy } from "../effects/policy.js";
import { openTarget } from "../effects/targets/open.js";
import type { TargetSpec, TargetStatus } from "../effects/targets/target.js";

/** It is never made: a target that only gives its status writes nothing. */
const unusedFolder = join(tmpdir(), `reprise-${randomUUID()}`);

/** The status of a target that no run has opened. It throws if the target could not be used, and starts nothing. */
export function probeTarget(spec: TargetSpec, policy: Policy): TargetStatus {
  if (spec.type === "web" && spec.url !== undefined) policy.checkScheme(spec.url);
  return openTarget(spec, {
    folder: unusedFolder,
    mask: (text) => text,
    checkApp: (app) => policy.checkApp(app),
  }).status();
}
