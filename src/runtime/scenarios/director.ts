import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { TEARDOWN_GRACE_MS } from "../../effects/scenario/crew.js";
import { Harness } from "../../effects/scenario/harness.js";
import { Processes } from "../../effects/scenario/processes.js";
import { ScenarioFiles } from "../../effects/scenario/scenario-files.js";
import { Stage } from "../../effects/scenario/stage.js";
import { openTarget } from "../../effects/targets/open.js";
import type { KeptBrowsers } from "../../effects/targets/web/kept-browsers.js";
import { Vault } from "../../effects/vault.js";
import { JournalReader } from "../../journal/reader.js";
import { readSkillRun } from "../../journal/skill-run.js";
import { InputError, messageOf, Refusal } from "../../model/errors.js";
import type { Browser, Scenario } from "../../model/scenario.js";
import { runScenario } from "../../tools/scenario.js";
import { judgeProfile } from "../config/judges.js";
import { placesFor } from "../config/places.js";
import { TREE, userTreeOf } from "../plan/tree.js";
import { prepareTarget } from "../prepare.js";
import { Session, type CallOptions, type CallResult } from "../session.js";
import { ArtifactFolders, safeName, saveArtifacts, type Evidence } from "./artifacts.js";
import { castFor, type Casting } from "./cast.js";
import { playedReport, unplayedReport, type ScenarioReport } from "./report.js";
import type { Entry, Suite } from "./suites.js";
import { defaultThresholds } from "./thresholds.js";

export interface Direction extends Casting, Pick<Evidence, "pageOf"> {
  /** The folder that holds the plan's .mirroir, else the working folder. */
  root: string;
  accepting: boolean;
  confirmDestructive: boolean;
  /** In place of those that each scenario names. */
  browsers?: Browser[];
  /** Whoever gives them closes them. */
  kept: KeptBrowsers;
  warn: (message: string) => void;
  /** Called as each run begins. */
  onStart: (name: string) => CallOptions;
  onReport: (report: ScenarioReport) => void;
}

/** Plays suites one after another, each scenario as a run of its own. */
export class Director {
  readonly harness: Harness;
  private readonly harnessFolder: string;
  private readonly vault = new Vault();
  private readonly folders: ArtifactFolders;
  private session?: Session;
  private booted?: Processes;
  private isStopped = false;

  constructor(private readonly direction: Direction) {
    const { cwd, env, root } = direction;
    // mirroir kept it wherever it was started.
    this.harnessFolder = join(existsSync(join(cwd, ".harness")) ? cwd : root, ".harness");
    this.harness = new Harness(this.harnessFolder, placesFor(cwd, env).locks);
    this.folders = new ArtifactFolders(cwd);
  }

  async play(suite: Suite): Promise<ScenarioReport[]> {
    const reports: ScenarioReport[] = [];
    const booted = (this.booted = new Processes({ mask: (text) => this.vault.mask(text) }));
    suite.sample?.secrets.forEach((secret) => this.vault.addSecret(secret));
    try {
      for (const entry of suite.entries) {
        const own = entry.scenario?.browsers ?? [];
        for (const browser of own.length === 0 ? [undefined] : (this.direction.browsers ?? own)) {
          if (this.isStopped) return reports;
          const report = reports.some(({ bootFailed }) => bootFailed)
            ? unplayedReport(entry, browser, "It was not played, because its sample did not boot.")
            : await this.attempt(suite, entry, browser, booted);
          reports.push(report);
          if (!this.isStopped) this.direction.onReport(report);
        }
      }
      return reports;
    } finally {
      await booted.stopAll(TEARDOWN_GRACE_MS).catch((error) => this.direction.warn(messageOf(error)));
    }
  }

  /** Ends the run in hand and all that has been started. Nothing is played after it. */
  async stop(): Promise<void> {
    this.isStopped = true;
    await Promise.allSettled([this.session?.close("failed"), this.booted?.stopAll(TEARDOWN_GRACE_MS)]);
  }

  private async attempt(
    suite: Suite,
    entry: Entry,
    browser: Browser | undefined,
    booted: Processes,
  ): Promise<ScenarioReport> {
    const { scenario, error = "" } = entry;
    try {
      if (!scenario) throw new InputError(error);
      const lacks = scenario.needs.map(
        ({ name, place }) =>
          `${place}: ${name} is not set. Set it, give --var ${name}=value, or write \${${name}:-} if it may be empty.`,
      );
      if (lacks.length > 0) throw new InputError(lacks.join("\n"));
      return await this.playOnce(suite, entry, scenario, browser, booted);
    } catch (fault) {
      if (!(fault instanceof InputError || fault instanceof Refusal)) throw fault;
      return unplayedReport(entry, browser, this.vault.mask(fault.message));
    }
  }

  private async playOnce(
    suite: Suite,
    entry: Entry,
    written: Scenario,
    browser: Browser | undefined,
    shared: Processes,
  ): Promise<ScenarioReport> {
    const { cwd, env, root, skills, accepting, warn, pageOf } = this.direction;
    const { path, stem, text, isNamesake } = entry;
    const { sample, isAlone } = suite;
    const { setup, scenario, targets } = castFor(path, written, browser, this.direction);
    setup.warnings.forEach(warn);
    const isFirstBrowser = browser === written.browsers[0];
    const own = this.folders.of(path, stem, isAlone ? undefined : sample?.folder, suite.name);
    const folder = isFirstBrowser ? own : join(own, browser ?? "");
    const near = sample ? [sample.folder, sample.sourceFolder] : [dirname(path)];
    const general = [
      ...near,
      ...(skills === undefined ? [] : [skills]),
      cwd,
      join(cwd, TREE),
      join(root, TREE),
      userTreeOf(env),
    ];
    const name = [scenario.name, isNamesake && `(${stem})`, !isFirstBrowser && `[${browser}]`]
      .filter(Boolean)
      .join(" ");
    const isComposed = sample !== undefined && sample.folder !== sample.sourceFolder;
    const folderName = basename(sample?.folder ?? "");
    const owner = suite.isNamesake
      ? `${folderName} as ${suite.name.replace(/[\\/:*?"<>|]/g, "-")}`
      : folderName;
    const inHarness = (kind: string) => join(this.harnessFolder, kind, owner);
    const stage = new Stage({
      ...{
        path,
        text,
        scenario,
        targets,
        cwd,
        shared,
        accepting,
        boot: sample?.boot,
        vault: this.vault,
        harness: this.harness,
      },
      env: { ...env, ...sample?.env },
      thresholds: { ...defaultThresholds(near, general, warn), ...scenario.drift },
      subject: {
        name,
        sample: isAlone || !sample ? undefined : owner,
        judges: scenario.origins.flatMap((origin) => (origin.verb === "judge" ? [origin.path] : [])),
      },
      screensBeside: isComposed || suite.isNamesake ? join(inHarness("screens"), basename(path)) : path,
      files: new ScenarioFiles(
        cwd,
        isComposed ? { folder: sample.sourceFolder, copy: inHarness("files") } : undefined,
      ),
      guide: sample && join(sample.folder, "APP.md"),
      stdoutFileOf: (id) => join(folder, `${safeName(id)}.stdout.txt`),
      judgeOf: (profile) =>
        judgeProfile(profile, {
          places: setup.places,
          env,
          root,
          warn,
          retries: setup.settings.modelRetries,
        }),
    });
    await prepareTarget(setup, warn);
    if (this.isStopped) throw new InputError("It was cut short.");

    const session = (this.session = new Session(
      setup,
      "run",
      (spec, host) => openTarget(spec, host, this.direction.kept),
      stage,
    ));
    const args = {
      name: scenario.name,
      path,
      confirm_destructive: this.direction.confirmDestructive,
      accept: accepting,
    };
    let result: CallResult | undefined;
    try {
      result = await session.call(runScenario, args, this.direction.onStart(name));
    } finally {
      await session.close(result?.isError === false ? "done" : "failed");
    }
    if (!result.outcome || !session.journalPath || this.isStopped) throw new InputError(result.text);
    const journal = new JournalReader(session.journalPath);
    const run = await readSkillRun(journal);
    const report = playedReport(entry, scenario, browser, journal, run);
    const files = await saveArtifacts(report, folder, {
      journal,
      run,
      pageOf,
      logs: report.ok ? [] : stage.crew.logs(),
    });
    return { ...report, files: [...(report.files ?? []), ...files] };
  }
}
