import type { Environment } from "../config/places.js";

/** A command line: a program, then its arguments. No shell reads it. */
export type Line = [program: string, ...args: string[]];

/** What a system is asked to keep running. */
export interface Wish {
  line: Line;
  env: Environment;
  /** The user's home folder. */
  user: string;
  /** reprise's own folder. */
  home: string;
  /** On Windows, with an administrator's rights. */
  elevated: boolean;
}

export interface Order {
  line: Line;
  /** Its failure only means that there was nothing to do. */
  optional?: boolean;
}

/** How one system starts a program in the desktop of the user who logs in. */
export interface Service {
  /** Such as "systemd user unit". */
  kind: string;
  fileOf(wish: Wish): string;
  /** Throws `InputError` for a path that the file could not hold as text. */
  contentsOf(wish: Wish): Buffer;
  /** Given while the file exists. They end a daemon that was started before. */
  start(wish: Wish, file: string): Order[];
  stop(wish: Wish): Order[];
  /** If this fails, the daemon will not start by itself at the next login, and `otherwise` says what to do. */
  atLogin?: { line: Line; otherwise: string };
  /** What to do if an order fails. */
  fix: string;
}

export const SERVICE_NAME = "reprise-daemon";
export const SERVICE_PURPOSE = "Lets reprise on another machine work this desktop over SSH";
