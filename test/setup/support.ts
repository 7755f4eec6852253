import { execFile } from "node:child_process";
import { chmodSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { clientsFor } from "../../src/runtime/install/clients.js";
import { bin, workspace } from "../support/workspace.js";

/** A workspace that knows where its clients keep their files. */
export function machine(variables = {}) {
  const space = workspace(variables);
  return {
    ...space,
    fileOf: (name) => clientsFor(space.env).find((client) => client.name === name).file,
    files: () => readdirSync(space.root, { recursive: true }).sort(),
    /** Runs a program with this on its stdin. */
    run: (input, program, ...args) =>
      new Promise((done) => {
        const child = execFile(program, args, { cwd: space.cwd, env: space.env }, (error, stdout, stderr) =>
          done({ code: error?.code ?? 0, stdout, stderr }),
        );
        // It may end without reading.
        child.stdin.on("error", () => {}).end(input);
      }),
    answering(input, ...args) {
      return this.run(input, process.execPath, bin, ...args);
    },
    /** A program in the working folder that prints this. */
    program: (name, output) => chmodSync(space.write(name, `#!/bin/sh\necho '${output}'\n`), 0o755),
    /** Has the command take this machine for a Mac, which then lacks Apple's tools. */
    poseAsMac() {
      const pose = space.write(
        join(space.root, "pose.mjs"),
        'Object.defineProperty(process, "platform", { value: "darwin" });',
      );
      space.env.NODE_OPTIONS = `--import=${pathToFileURL(pose)}`;
    },
  };
}

export function byName(checks) {
  return Object.fromEntries(checks.map((check) => [check.name, check]));
}

export function namesWith(status, checks) {
  return checks.filter((check) => check.status === status).map(({ name }) => name);
}
