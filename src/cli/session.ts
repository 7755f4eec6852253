import { Session } from "../runtime/session.js";
import type { Setup } from "../runtime/setup.js";
import { commandSetup } from "./setup.js";

export interface ServerFlags {
  target?: string;
  tools?: string;
  yolo?: boolean;
  dangerouslySkipPermissions?: boolean;
}

/** What a client gets by these flags. */
export function clientSetup(
  { target, tools, yolo, dangerouslySkipPermissions }: ServerFlags,
  inspects = false,
): Setup {
  const authority = yolo || dangerouslySkipPermissions ? "yolo" : "client";
  return commandSetup({ authority, target, tools, inspects });
}

export function clientSession(command: string, flags: ServerFlags): Session {
  return new Session(clientSetup(flags), command);
}
