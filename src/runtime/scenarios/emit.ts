import { existsSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { findBrowser, missingBrowserAdvice } from "../../effects/targets/web/find-browser.js";
import { writeWhole } from "../../journal/files.js";
import { InputError, messageOf } from "../../model/errors.js";
import type { Boot, Scenario } from "../../model/scenario.js";
import { decodeText } from "../../model/text.js";
import { liesInRange } from "../../skills/plan/versions.js";
import { splitAt } from "../../skills/playwright/code.js";
import { CONFIG_FILE, writeConfig } from "../../skills/playwright/config.js";
import { scenarioSpec } from "../../skills/playwright/scenario.js";
import { isSecret, Marks } from "../../skills/playwright/marks.js";
import { parseScenario } from "../../skills/scenario/parse.js";
import type { Lookup } from "../../skills/variables.js";
import { readTextFile } from "../config/model-access.js";

export interface EmitOptions {
  /** Where the two files go. */
  folder: string;
  lookup: Lookup;
  boot?: Boot;
  /** The plan's and the command line's, for the secrets among them. */
  vars?: Record<string, string>;
  /** The plan's `env`, which every process gets. */
  processEnv?: Record<string, string>;
  env: Record<string, string | undefined>;
  browserPath?: string;
  /** What the scenario's relative paths start from. By default, this process's folder. */
  cwd?: string;
}

/** Writes a scenario as a spec and a config for Playwright Test, and gives their paths. */
export function emitPlaywright(
  file: string,
  options: EmitOptions,
): { spec: string; config: string; warnings: string[] } {
  const { cwd = process.cwd(), env, browserPath } = options;
  const folder = resolve(cwd, options.folder);
  const source = readSource(resolve(cwd, file));
  const marks = new Marks(source, [options.boot?.env, options.processEnv, env, options.vars]);
  const boot = options.boot && {
    ...options.boot,
    command: marks.hide(options.boot.command),
    env: marks.hideIn(options.boot.env),
  };
  const processEnv = marks.hideIn(options.processEnv ?? {});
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
    processEnv,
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
      (name) => {
        const value = lookup(name);
        return isSecret(name) ? marks.for(name, value) : value && marks.hide(value);
      },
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
