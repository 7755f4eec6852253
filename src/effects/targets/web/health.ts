import { messageOf } from "../../../model/errors.js";
import type { HealthCheck, WebSpec } from "../target.js";
import { connect, isHeadless, type Connection } from "./connect.js";
import { findBrowser } from "./find-browser.js";

/** Reports on the running browser. With none, it tries one, since only that shows that it can start. */
export async function checkBrowser(
  spec: WebSpec,
  running: Connection | undefined,
  signal: AbortSignal,
): Promise<HealthCheck[]> {
  if (running) return describe(spec, running);
  try {
    const trial = await connect({ ...spec, headless: true }, signal);
    const checks = describe(spec, trial);
    await trial.browser.close();
    return checks;
  } catch (error) {
    return [{ name: "browser", level: "fail", detail: messageOf(error) }];
  }
}

function describe(spec: WebSpec, { browser, program, unsandboxed }: Connection): HealthCheck[] {
  const version = `Version ${browser.version()}`;
  if (spec.cdp) return [{ name: "browser", level: "ok", detail: `${version}, running at ${spec.cdp}` }];
  const mode = isHeadless(spec) ? "headless" : "in a window";
  if (program) return [{ name: "browser", level: "ok", detail: `${version} at ${program}, ${mode}` }];
  return [
    { name: "browser", level: "ok", detail: `${version} at ${findBrowser(spec.browserPath)}, ${mode}` },
    unsandboxed
      ? {
          name: "sandbox",
          level: "warn",
          detail: `The browser has no sandbox, because ${unsandboxed}. Open only sites that you trust.`,
        }
      : { name: "sandbox", level: "ok", detail: "The browser runs in its sandbox" },
  ];
}
