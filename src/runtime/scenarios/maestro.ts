import { readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { writeWhole } from "../../journal/files.js";
import { codeOf, InputError, messageOf } from "../../model/errors.js";
import { decodeText, fold, plural } from "../../model/text.js";
import { convertFlow } from "../../skills/maestro/convert.js";
import { parseFlow, type Flow } from "../../skills/maestro/flow.js";

export interface ImportOptions {
  cwd: string;
  outDir: string;
  /** The name under an app's icon, by its bundle id. */
  apps: Record<string, string>;
  skipUnsupported: boolean;
}

/** Writes each Maestro flow as `<stem>.ios.yaml`, or none of them. The paths begin with `outDir` as it is given. */
export function importMaestro(
  flows: string[],
  { cwd, outDir, apps, skipUnsupported }: ImportOptions,
): { paths: string[]; warnings: string[] } {
  const read = new Map<string, Flow>();
  const load = (file: string, place = ""): Flow => {
    let path: string, bytes: Uint8Array;
    try {
      path = realpathSync(resolve(cwd, file));
      bytes = readFileSync(path);
    } catch (error) {
      const why = { ENOENT: "there is no such file", EISDIR: "it is a folder" }[codeOf(error) ?? ""];
      throw new InputError(`${place}The flow ${file} cannot be read: ${why ?? messageOf(error)}.`);
    }
    const flow = read.get(path) ?? parseFlow(decodeText(bytes), file);
    read.set(path, flow);
    return flow;
  };
  const include = (path: string, from: Flow, line: number) =>
    load(relative(cwd, resolve(cwd, dirname(from.file), path)), `${from.file}:${line}: `);

  const scenarios = flows.map((file, index) => {
    const stem = stemOf(file);
    // Many disks take two names that differ in letter case for one.
    const twin = flows.slice(0, index).find((other) => fold(stemOf(other)) === fold(stem));
    if (twin !== undefined)
      throw new InputError(
        `${twin} and ${file} would both become ${stem}.ios.yaml. Rename one, or import it into another folder.`,
      );
    return { path: join(outDir, `${stem}.ios.yaml`), ...convertFlow(load(file), stem, { apps, include }) };
  });
  const unsupported = [...new Set(scenarios.flatMap((scenario) => scenario.unsupported))];
  if (unsupported.length > 0 && !skipUnsupported)
    throw new InputError(
      [
        `Nothing was written, because of ${plural(unsupported.length, "unsupported item")}:`,
        ...unsupported.map((item) => `  ${item}`),
        "Change them, or give --skip-unsupported to have each as a comment.",
      ].join("\n"),
    );
  const source = scenarios.find(({ path }) =>
    [...read.values()].some(({ file }) => !relative(resolve(cwd, file), resolve(cwd, path))),
  );
  if (source)
    throw new InputError(`${source.path} is one of the flows. Choose another folder with --out-dir.`);
  for (const { path, text } of scenarios) {
    try {
      writeWhole(resolve(cwd, path), text, 0o666);
    } catch (error) {
      throw new InputError(`${path} cannot be written (${messageOf(error)}). Choose another --out-dir.`);
    }
  }
  return { paths: scenarios.map(({ path }) => path), warnings: unsupported };
}

function stemOf(file: string): string {
  return basename(file).replace(/(?<=.)\.ya?ml$/i, "");
}
