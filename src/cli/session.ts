import { Session } from "../runtime/session.js";
import { loadSetup } from "../runtime/setup.js";
import { log } from "./io.js";

export interface ServerFlags {
  target?: string;
  tools?: string;
  yolo?: boolean;
  dangerouslySkipPermissions?: boolean;
}

/** A session with a client's rights. */
export function clientSession(
  command: string,
  { target, tools, yolo, dangerouslySkipPermissions }: ServerFlags,
): Session {
  const authority = yolo || dangerouslySkipPermissions ? "yolo" : "client";
  const setup = loadSetup({ cwd: process.cwd(), env: process.env, authority, target, tools });
  for (const warning of setup.warnings) log(`reprise: ${warning}`);
  return new Session(setup, command);
}
