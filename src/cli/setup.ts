import { loadSetup, type Setup, type SetupOptions } from "../runtime/setup.js";
import { warn } from "./io.js";

/** The setup of this process, by default for a command that a person starts. Its warnings go to stderr. */
export function commandSetup(options: Partial<SetupOptions>): Setup {
  const setup = loadSetup({ cwd: process.cwd(), env: process.env, authority: "person", ...options });
  setup.warnings.forEach(warn);
  return setup;
}
