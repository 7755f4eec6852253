import { findHeadlessShell } from "../../effects/targets/web/find-browser.js";
import { placesFor, type Environment } from "../config/places.js";
import { loadSettings } from "../config/settings.js";

/** The Chromium of a command's web blocks. Absent: the first that is found. */
export function chromiumFor(cwd: string, env: Environment, headed = false): string | undefined {
  // A run's own set-up gives the warnings.
  const { browserPath } = loadSettings(placesFor(cwd, env), env, () => {});
  return browserPath ?? (headed ? undefined : findHeadlessShell());
}
