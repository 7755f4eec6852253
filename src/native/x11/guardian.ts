import { spawn } from "node:child_process";
import { Socket } from "node:net";
import type { Writable } from "node:stream";
import type { Request } from "./wire.js";

/** Keeps the last line that it read. When its input ends it writes that to the server, and lets the server read it. */
const SCRIPT = `while IFS= read -r line; do undo=$line; done; [ -z "$undo" ] || { printf "$undo" >&3; sleep 1; }`;

/**
 * Keys that XTest pressed stay down after their client has died. So a shell shares the connection,
 * and sends the requests that lift them if this process ends without doing so, even by SIGKILL.
 */
export class Guardian {
  private input?: Writable | null;

  constructor(private readonly socket: number) {}

  /** Replaces what it would send. The shell starts on first need. */
  entrust(requests: Request[]): void {
    if (requests.length > 0) this.input ??= this.start();
    const bytes = requests.flatMap((request) => [...request.bytes]);
    this.input?.write(`${bytes.map((byte) => `\\${byte.toString(8)}`).join("")}\n`);
  }

  dismiss(): void {
    this.input?.end();
    this.input = undefined;
  }

  private start(): Writable | null {
    const shell = spawn("/bin/sh", ["-c", SCRIPT, "reprise-guardian"], {
      stdio: ["pipe", "ignore", "ignore", this.socket],
      // A signal to this process's group must not reach it.
      detached: true,
      cwd: "/",
    });
    // Input works without it, and the next press tries again.
    const forget = () => {
      if (this.input === shell.stdin) this.input = undefined;
    };
    shell.on("error", forget).on("exit", forget).unref();
    shell.stdin?.on("error", forget);
    if (shell.stdin instanceof Socket) shell.stdin.unref();
    return shell.stdin;
  }
}
