import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { findBrowser, missingBrowserAdvice } from "../../effects/targets/web/find-browser.js";
import { writeWhole } from "../../journal/files.js";
import { InputError, messageOf } from "../../model/errors.js";
import type { Boot, Scenario } from "../../model/scenario.js";
import { soundsSecret } from "../../model/secret.js";
import { decodeText } from "../../model/text.js";
import { liesInRange } from "../../skills/plan/versions.js";
import { splitAt, type Variable } from "../../skills/playwright/code.js";
import { CONFIG_FILE, writeConfig } from "../../skills/playwright/config.js";
import { scenarioSpec } from "../../skills/playwright/scenario.js";
import { parseScenario } from "../../skills/scenario/parse.js";
import { isVariableName, placeholder, type Lookup } from "../../skills/variables.js";
import { readTextFile } from "../config/model-access.js";

export interface EmitOptions {
  /** Where the two files go. */
  folder: string;
  lookup: Lookup;
  boot?: Boot;
  env: Record<string, string | undefined>;
  browserPath?: string;
  /** What the scenario's relative paths start from. By default, this process's folder. */
  cwd?: string;
}

/** A shorter value would be found inside other words. */
const SHORTEST_SECRET = 4;

/** PWD is the shell's folder. */
const isSecret = (name: string) => soundsSecret(name) && isVariableName(name) && name !== "PWD";

/** Writes a scenario as a spec and a config for Playwright Test, and gives their paths. */
export function emitPlaywright(
  file: string,
  options: EmitOptions,
): { spec: string; config: string; warnings: string[] } {
  const { cwd = process.cwd(), env, browserPath } = options;
  const folder = resolve(cwd, options.folder);
  const source = readSource(resolve(cwd, file));
  const marks = new Marks(source);
  const boot = options.boot && withoutSecrets(options.boot, env, marks);
  const scenario = parseMarked(source, file, options.lookup, boot, marks);
  for (const { name } of scenario.needs) marks.all.set(`\${${name}}`, { name });
  for (const name of Object.values(scenario.uses).flat())
    marks.all.set(`{${name}}`, { name, isCaptured: true });
  const {
    text,
    limitMs,
    warnings: remarks,
  } = scenarioSpec(scenario, {
    file: basename(file),
    boot,
    split: splitAt(marks.all),
    fromSpec: (path) => relative(folder, resolve(cwd, path)).replaceAll(sep, "/") || ".",
  });
  const browsers = scenario.browsers.length > 0 ? scenario.browsers : (["chromium"] as const);
  const path = findBrowser(browserPath);
  if (browserPath && !path) throw new InputError(missingBrowserAdvice(browserPath));
  const chromium = path === undefined ? undefined : { path: resolve(path), isChosen: !!browserPath };
  const stem = basename(file)
    .replace(/\.ya?ml$/i, "")
    .replace(/[^A-Za-z0-9._-]+/g, "-");
  const [spec, config] = [join(folder, `${stem}.spec.ts`), join(folder, CONFIG_FILE)];
  try {
    writeWhole(spec, text, 0o666);
    writeWhole(config, writeConfig({ browsers: [...browsers], limitMs, chromium }), 0o666);
    const home = env.MIRROIR_PLAYWRIGHT_HOME;
    const warnings = [
      ...scenario.warnings,
      ...remarks,
      ...linkPackages(folder, home ? resolve(cwd, home) : undefined),
    ];
    return { spec, config, warnings };
  } catch (error) {
    throw new InputError(`${folder} cannot be written (${messageOf(error)}). Run from another folder.`);
  }
}

function readSource(path: string): string {
  try {
    return decodeText(readFileSync(path));
  } catch (error) {
    throw new InputError(`The scenario ${path} cannot be read (${messageOf(error)}).`);
  }
}

/** Plain words that stand for variables while the scenario is parsed, so that no secret is ever in its steps. */
class Marks {
  readonly all = new Map<string, Variable>();
  private stem = "variable";

  constructor(private readonly source: string) {
    while (source.includes(this.stem)) this.stem += "x";
  }

  /** An address must still look like one. A fallback is the file's own text, and no secret. */
  for(name: string, value = ""): string {
    const mark = `${/^https?:/.test(value) ? "http://" : ""}${this.stem}0${name}0${this.stem}`;
    const fallback = [...this.source.matchAll(placeholder)].find(
      (use) => use[1] === name && use[2] !== undefined,
    )?.[2];
    this.all.set(mark, { name, fallback });
    return mark;
  }
}

function parseMarked(
  source: string,
  file: string,
  lookup: Lookup,
  boot: Boot | undefined,
  marks: Marks,
): Scenario {
  try {
    return parseScenario(
      source,
      file,
      (name) => (isSecret(name) ? marks.for(name, lookup(name)) : lookup(name)),
      boot,
    );
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    // If the scenario itself is wrong, this says so.
    parseScenario(source, file, lookup, boot);
    throw new InputError(
      `${error.message}\nA variable that is named like a secret is read when the spec runs, so it can stand only for a text. Rename it.`,
    );
  }
}

/** A sample's boot comes with its variables filled in. */
function withoutSecrets(boot: Boot, env: EmitOptions["env"], marks: Marks): Boot {
  const secrets = Object.entries({ ...boot.env, ...env })
    .flatMap(([name, value]) =>
      value && value.length >= SHORTEST_SECRET && isSecret(name) ? [{ name, value }] : [],
    )
    .map(({ name, value }) => [value, { name }] as const);
  const split = splitAt(new Map(secrets));
  const hidden = (text: string) =>
    split(text)
      .map((piece) => (typeof piece === "string" ? piece : marks.for(piece.name)))
      .join("");
  const own = Object.entries(boot.env).map(([name, value]) => {
    const marked = hidden(value);
    return [name, isSecret(name) && value !== "" && marked === value ? marks.for(name) : marked] as const;
  });
  return { ...boot, command: hidden(boot.command), env: Object.fromEntries(own) };
}

/** Node looks for packages from the spec's folder upward, so those of another folder need a link there. */
function linkPackages(folder: string, home: string | undefined): string[] {
  const holdsIt = (place: string) => existsSync(join(place, "node_modules", "@playwright", "test"));
  if (home !== undefined && holdsIt(home)) {
    if (holdsIt(folder)) return tooOld(folder);
    rmSync(join(folder, "node_modules"), { force: true });
    symlinkSync(join(home, "node_modules"), join(folder, "node_modules"), "junction");
    return tooOld(home);
  }
  let place = folder;
  for (; !holdsIt(place); place = dirname(place)) {
    if (place === dirname(place))
      return [
        `@playwright/test is not installed ${home === undefined ? "here" : `here or in ${home}`}. Run \`npm install -D @playwright/test\`, or set MIRROIR_PLAYWRIGHT_HOME to the folder that holds its node_modules and emit again.`,
      ];
  }
  return tooOld(place);
}

/** A spec cancels the step that a dialog or a new tab cuts short, which 1.62 was the first to allow. */
function tooOld(place: string): string[] {
  const manifest = readTextFile(join(place, "node_modules", "@playwright", "test", "package.json")) ?? "";
  const version = /"version":\s*"(.*?)"/.exec(manifest)?.[1] ?? "";
  return liesInRange(version, "<1.62")
    ? [
        `@playwright/test is ${version} in ${place}, so the spec fails at a dialog or a new tab. Install 1.62 or later.`,
      ]
    : [];
}
