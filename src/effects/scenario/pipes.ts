import { execFileSync } from "node:child_process";
import { constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

export interface Pipe {
  reader: Socket;
  /** For the child. Close it once that has started. */
  writer: number;
}

/**
 * Node gives a child sockets for its output, which Linux will not open as /dev/stdout or /dev/stderr, as scripts and
 * servers often do. These are two real pipes; nothing that passes them touches the disk. Empty where none are to be had.
 */
export function outputPipes(): Pipe[] {
  if (process.platform !== "linux") return [];
  let folder: string | undefined;
  try {
    const made = (folder = mkdtempSync(join(tmpdir(), "reprise-pipes-")));
    const paths = ["stdout", "stderr"].map((name) => join(made, name));
    execFileSync("mkfifo", paths, { stdio: "ignore", env: { PATH: `/usr/bin:/bin:${process.env.PATH}` } });
    return paths.map((path) => {
      const fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
      return { writer: openSync(path, constants.O_WRONLY), reader: new Socket({ fd, writable: false }) };
    });
  } catch {
    return [];
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}
