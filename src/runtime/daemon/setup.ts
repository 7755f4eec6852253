import { join, resolve } from "node:path";
import { TOKEN_FILE } from "../../effects/remote/token.js";
import { placesFor, type Environment, type Places } from "../config/places.js";
import type { Settings } from "../config/settings-schema.js";
import { loadSettings } from "../config/settings.js";

export interface DaemonRequest {
  cwd: string;
  env: Environment;
  port?: number;
  folder?: string;
  /** In place of REPRISE_HOME, since a scheduled task has no variables of its own. */
  home?: string;
}

export interface DaemonSetup {
  places: Places;
  env: Environment;
  settings: Settings;
  port: number;
  folder: string;
  tokenFile: string;
  logFile: string;
}

/** A daemon belongs to the user and not to a project, so the folder that it starts in has no say. */
export function daemonSetup({ cwd, env: given, port, folder: asked, home }: DaemonRequest): DaemonSetup {
  const env = home === undefined ? given : { ...given, REPRISE_HOME: home };
  const all = placesFor(cwd, env);
  const places = { ...all, folders: all.folders.filter(({ project }) => !project) };
  const settings = loadSettings(places, env, () => {});
  const folder = resolve(cwd, asked ?? settings.daemonFolder ?? join(places.home, "daemon"));
  return {
    ...{ places, env, settings, folder, port: port ?? settings.daemonPort },
    tokenFile: join(folder, TOKEN_FILE),
    logFile: join(folder, "daemon.log"),
  };
}
