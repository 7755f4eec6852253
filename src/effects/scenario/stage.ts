import { resolve } from "node:path";
import { sha256 } from "../../journal/files.js";
import type { Surface } from "../../model/chore.js";
import type { Readings, Thresholds } from "../../model/drift.js";
import type { EffectOf, EffectValue } from "../../model/effect.js";
import { Refusal } from "../../model/errors.js";
import type { Scenario } from "../../model/scenario.js";
import { soundsSecret } from "../../model/secret.js";
import { mapTexts, type Chore, type Step, type StepOf } from "../../model/step.js";
import type { Report, Staging, Task, TaskOf } from "../../model/task.js";
import { clip } from "../../model/text.js";
import { fillRemembered } from "../../skills/needs-model.js";
import type { Device } from "../device.js";
import { obstaclesIn, obstaclesOf } from "../guides.js";
import type { SkillLoading } from "../skills/load.js";
import { scenesOf } from "../skills/scenes.js";
import type { Vault } from "../vault.js";
import { Crew, type CrewOrder } from "./crew.js";
import type { Harness, Subject } from "./harness.js";
import { askJudge, type JudgeProfile } from "./judge.js";
import { keepFile, keptText } from "./kept-files.js";
import { awaitLog, deniedLines } from "./logs.js";
import { isPortOpen } from "./ports.js";
import { sendRequest } from "./request.js";
import { choreTexts, learnWritten, sealed } from "./sealing.js";
import { TourFile, touredSteps } from "./tour-file.js";

const PAGE_WAIT_MS = 30_000;
/** A text is journaled, sent to a model and compared letter by letter. */
const LONGEST_TEXT = 200_000;

export interface StageOrder extends Omit<CrewOrder, "mask"> {
  path: string;
  text: string;
  /** Its target steps name this run's targets. */
  scenario: Scenario;
  targets: Partial<Record<Surface, string>>;
  /** All of a command's scenarios share it, since a log outlasts the scenario that typed a password. */
  vault: Vault;
  thresholds: Thresholds;
  harness: Harness;
  subject: Subject;
  /** The scenario's own path, or one that stands for it where that is not the user's to write beside. */
  screensBeside: string;
  /** Where its sample would have an APP.md. */
  guide?: string;
  accepting: boolean;
  judgeOf: (profile: string) => JudgeProfile;
}

/** What the gateway lends. */
export interface Backstage extends SkillLoading {
  device: (target: string) => Device;
}

/** The gateway's side of one scenario. It alone has the commands, headers and paths as they were written. */
export class Stage {
  readonly crew: Crew;
  readonly vault: Vault;
  private readonly captured: Record<string, string> = {};
  private takenPorts: (number | false)[] = [];
  private tourFile?: TourFile;

  constructor(private readonly order: StageOrder) {
    this.vault = order.vault;
    this.crew = new Crew({ ...order, mask: (text) => this.vault.mask(text) });
  }

  /** Refuses all that can be told from the text, before anything has started. */
  async load({ gated }: EffectOf<"scenario">, backstage: Backstage): Promise<EffectValue> {
    const { path, text, scenario, targets, thresholds, accepting, judgeOf } = this.order;
    const { name, steps, origins, blocks, uses, secrets, warnings } = scenario;
    const { vault, places, model, specOf } = backstage;
    secrets.forEach((secret) => vault.addSecret(secret));
    steps.forEach((step) => learnWritten(step, vault));
    this.checkSteps(gated, backstage);
    for (const step of steps) if (step.type === "judge") judgeOf(step.profile).agent();
    const scenes = scenesOf(
      { path, steps, lines: origins.map(({ line }) => line) },
      { ...backstage, hasModel: model !== undefined },
    ).map(
      ({ index, command, ...scene }) =>
        [index, { ...scene, decider: command && vault.command(command) }] as const,
    );
    const phone = targets.ios === undefined ? undefined : specOf(targets.ios);
    const apps = [
      ...blocks.flatMap(({ surface, app = scenario.app }) => (surface === "web" ? [] : (app ?? []))),
      ...steps.flatMap((step) => (step.type === "launch" ? [step.name] : [])),
    ];
    const obstacles = [
      ...(this.order.guide === undefined ? [] : obstaclesIn(this.order.guide)),
      ...obstaclesOf(apps, path, places, phone?.type === "sim" ? phone.apps : undefined),
    ];
    const toured = touredSteps(scenario);
    if (phone && Object.keys(toured).length > 0)
      this.tourFile = new TourFile(this.order.screensBeside, text, phone.type);
    const ports = steps.flatMap((step) => (step.type === "spawn" ? (step.port ?? []) : []));
    this.takenPorts = await Promise.all(ports.map(async (port) => (await isPortOpen(port)) && port));
    const staging: Staging = {
      origins,
      targets,
      thresholds,
      toured,
      baseline: this.baseline(),
      tour: accepting ? undefined : this.tourFile?.read(),
    };
    const skill = {
      ...{
        name,
        path,
        sha256: sha256(text),
        warnings,
        uses,
        steps: steps.map((step) => sealed(step, secrets, vault)),
      },
      ...(scenes.length > 0 && { model, scenes: Object.fromEntries(scenes) }),
      obstacles: obstacles.length > 0 ? obstacles : undefined,
      twin: targets.ios === undefined ? undefined : backstage.twinAmong(targets.ios, apps),
    };
    return { type: "scenario", skill, staging };
  }

  async perform(task: Task, backstage: Backstage, signal: AbortSignal): Promise<Report> {
    const report = await this.carryOut(task, backstage, signal);
    return mapTexts(report, reportTexts, (text) => this.vault.mask(text));
  }

  /** For a run that is cut short: its processes end, and their cleanups run. */
  async close(): Promise<void> {
    await this.crew.windUp(this.kills(), false, AbortSignal.abort()).catch(() => {});
    await this.crew.close();
  }

  private async carryOut(task: Task, { device, policy }: Backstage, signal: AbortSignal): Promise<Report> {
    const { crew, order } = this;
    switch (task.kind) {
      case "spawn": {
        const step = this.step(task, "spawn");
        const report = await crew.spawn(step, this.takenPorts.includes(step.port ?? 0));
        // The browser starts while the server does.
        if (order.targets.web !== undefined) device(order.targets.web).target.warm?.();
        return report;
      }
      case "await_end":
        return this.awaitEnd(this.step(task, "spawn"), signal);
      case "stop":
        return crew.kill(this.step(task, "kill"), signal);
      case "await_port":
        return crew.awaitPort(this.step(task, "wait_port"), signal);
      case "await_log": {
        const step = this.step(task, "assert_log");
        const line = await awaitLog(...crew.find(step.id), step, step.timeoutSeconds * 1000, signal);
        return line === undefined ? { processes: [crew.facts(step.id)] } : { texts: [line] };
      }
      case "search_log": {
        const { id, deny, allow } = this.step(task, "assert_log_clean");
        return { texts: await deniedLines(...crew.find(id), deny, allow) };
      }
      case "request": {
        const { timeoutSeconds, expectBody, ...request } = this.step(task, "http");
        const checkHost = (host: string) => policy.checkApp(host);
        const { status, body } = await sendRequest(
          { ...request, timeoutMs: timeoutSeconds * 1000, checkHost },
          signal,
        );
        const lacks = expectBody.filter((part) => !body.includes(part));
        // A body may hold a token that nothing names, so it is kept only to explain a failure.
        const isWrong = lacks.length > 0 || status !== (request.expectStatus ?? status);
        return {
          response: {
            status,
            lacks,
            excerpt: isWrong ? clip(this.vault.mask(body.slice(0, 4000)), 500) : "",
          },
        };
      }
      case "read":
        return { texts: this.read(this.step(task, "judge", "cross_surface")) };
      case "write": {
        const { to = "" } = this.step(task, "cross_surface").captures[task.capture] ?? {};
        return { files: [keepFile(resolve(order.cwd, to), task.text)] };
      }
      case "score": {
        const { profile, signal: expected } = this.step(task, "judge");
        return {
          scored: await askJudge(
            order.judgeOf(profile),
            { text: task.text, signal: expected && this.vault.mask(expected) },
            signal,
          ),
        };
      }
      case "page_text": {
        const step = this.step(task, "judge", "cross_surface");
        const selector =
          step.type === "judge"
            ? "selector" in step.source
              ? step.source.selector
              : ""
            : step.captures[task.capture ?? 0]?.selector;
        const page = device(task.target);
        const text = await page.alone(signal, async () =>
          page.target.textOf?.(selector ?? "", PAGE_WAIT_MS, signal),
        );
        if (text === undefined) throw notPage(task.target);
        return { texts: [withinLimit(text, "The element")] };
      }
      case "page_faults": {
        const page = device(task.target);
        const pageFaults = await page.alone(signal, async () => page.target.pageFaults?.(signal));
        if (!pageFaults) throw notPage(task.target);
        return { pageFaults };
      }
      case "watch":
        return crew.watch(signal);
      case "wind_up":
        return crew.windUp(this.kills(), task.patient, signal);
      case "keep":
        return { files: await this.keep(task) };
      case "log_drift":
        return { files: await order.harness.logDrift(order.subject, task.findings) };
    }
  }

  /** A step as it was written, with what processes have printed filled in. */
  private step<Type extends Chore["type"]>({ index }: { index: number }, ...types: Type[]): StepOf<Type> {
    const { steps, uses } = this.order.scenario;
    const step = steps[index];
    if (!step || !types.some((type) => type === step.type))
      throw new Refusal(`Step ${index} is no ${types.join(" or ")} step.`);
    const values = Object.fromEntries((uses[index] ?? []).map((name) => [name, this.captured[name] ?? ""]));
    const named = step.type === "http" ? step.headers : step.type === "spawn" ? step.env : undefined;
    const keys = new Set([...choreTexts, ...Object.keys(named ?? {})]);
    const literals = Object.fromEntries(
      Object.entries(values).map(([name, value]) => [name, value.replace(/[\\^$.*+?()[\]{}|# ]/g, "\\$&")]),
    );
    const matching = mapTexts(step, new Set(["pattern"]), (text) => fillRemembered(text, literals));
    return mapTexts(matching, keys, (text) => fillRemembered(text, values)) as StepOf<Type>;
  }

  private kills(): StepOf<"kill">[] {
    return this.order.scenario.steps.flatMap(({ type }, index) =>
      type === "kill" ? [this.step({ index }, "kill")] : [],
    );
  }

  private checkSteps(gated: boolean, { policy, specOf }: Backstage): void {
    const { path, scenario } = this.order;
    let isSimulated = false;
    for (const [index, step] of scenario.steps.entries()) {
      try {
        if (step.type === "target") isSimulated = specOf(step.name).type === "sim";
        policy.checkSkillStep(step, scenario.steps[index + 1], gated && !isSimulated && !step.seek?.selector);
        if (isOpening(step) && !scenario.uses[index]) policy.checkScheme(step.url);
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        throw new Refusal(`${path}:${scenario.origins[index]?.line}: ${error.message} No step was run.`);
      }
    }
  }

  private async awaitEnd({ id, stdout }: StepOf<"spawn">, signal: AbortSignal): Promise<Report> {
    await this.crew.awaitEnd(id, signal);
    if (typeof stdout !== "object" || !("variable" in stdout)) return { processes: [this.crew.facts(id)] };
    const [processes, name] = this.crew.find(id);
    const value = (this.captured[stdout.variable] = withinLimit(processes.stdout(name).trim(), "Its output"));
    if (soundsSecret(stdout.variable)) this.vault.addSecret(value);
    return { processes: [this.crew.facts(id)], texts: [value] };
  }

  private read(step: StepOf<"judge" | "cross_surface">): string[] {
    if (step.type === "judge" && "text" in step.source)
      return [withinLimit(step.source.text, "The response_text")];
    const files =
      step.type === "cross_surface" ? step.files : "file" in step.source ? [step.source.file] : [];
    return files.map((file) => {
      const path = resolve(this.order.cwd, file);
      const text = keptText(path);
      if (text === undefined)
        throw new Refusal(
          `There is no file ${path}. A path starts at the working folder, and \${MIRROIR_SAMPLE_DIR} is the sample's.`,
        );
      return withinLimit(text, path);
    });
  }

  /** The judge steps that keep their text in a file of their own, by their paths. */
  private baselineFiles(): [string, string][] {
    const { scenario, cwd } = this.order;
    return scenario.steps.flatMap((step, index) =>
      step.type === "judge" && step.baselineFile !== undefined
        ? [[scenario.origins[index]?.path ?? "", resolve(cwd, step.baselineFile)]]
        : [],
    );
  }

  private baseline(): Readings {
    const { harness, subject } = this.order;
    const baseline = harness.baselineOf(subject);
    for (const [path, file] of this.baselineFiles()) {
      const text = keptText(file);
      if (text !== undefined) baseline.responses[path] = withinLimit(text, file);
    }
    return mapTexts(baseline, new Set(Object.keys(baseline.responses)), (text) => this.vault.mask(text));
  }

  private async keep({ readings, tour }: TaskOf<"keep">): Promise<string[]> {
    const { harness, subject, accepting, scenario, thresholds } = this.order;
    const texts = this.baselineFiles().flatMap(([path, file]) => {
      const text = readings.responses[path];
      return text !== undefined && (accepting || keptText(file) === undefined) ? [keepFile(file, text)] : [];
    });
    // Screens that no threshold could judge would only fail the next run.
    const isWanted = accepting
      ? thresholds.fingerprint_similarity !== undefined || this.tourFile?.exists
      : thresholds.fingerprint_similarity !== undefined && !this.tourFile?.exists;
    const screens =
      tour && isWanted
        ? this.tourFile?.write(tour, scenario, touredSteps(scenario), (text) => this.vault.mask(text))
        : undefined;
    return [
      ...(await harness.keep(subject, readings, accepting)),
      ...texts,
      ...(screens === undefined ? [] : [screens]),
    ];
  }
}

const reportTexts = new Set(["texts", "tail", "lacks", "reply", "text", "url"]);

function isOpening(step: Step): step is StepOf<"open_url"> & { url: string } {
  return step.type === "open_url" && step.seek?.selector === true && typeof step.url === "string";
}

function notPage(target: string): Refusal {
  return new Refusal(
    `The target ${target} is not a browser. Take the name "web" out of targets.json, or give it the type web.`,
  );
}

function withinLimit(text: string, what: string): string {
  if (text.length <= LONGEST_TEXT) return text;
  throw new Refusal(
    `${what} has ${text.length} characters, and a text may have ${LONGEST_TEXT}. Choose a part of it.`,
  );
}
