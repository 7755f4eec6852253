import { join } from "node:path";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { debugError } from "../journal/debug.js";
import { makePrivateFolder, sha256 } from "../journal/files.js";
import { FrameStore } from "../journal/frames.js";
import type { FrameCap } from "../journal/prune/cap.js";
import type { JournalWriter } from "../journal/writer.js";
import type { ModelsAtHand } from "../model/ask.js";
import type { Effect, EffectOf, EffectResult, EffectValue } from "../model/effect.js";
import { InputError, messageOf, Refusal } from "../model/errors.js";
import type { Brief } from "../model/exploration.js";
import type { Advice } from "../model/goal.js";
import type { Screen } from "../model/screen.js";
import { act, disclosedBy } from "./acting.js";
import { adviseOn, restoreAdvice } from "./advice.js";
import { briefOn, restoreBrief } from "./brief.js";
import { sealChoice } from "./chosen-text.js";
import { Claims } from "./claims.js";
import { askDecider } from "./decider.js";
import { Described } from "./described.js";
import { atMost, Device } from "./device.js";
import { FrameKeeper } from "./frame-keeper.js";
import { loadSkill, type SkillLoading } from "./skills/load.js";
import { restoreSkill, type SkillProgress } from "./skills/restore.js";
import type { Recollection } from "./recollection.js";
import { Consultant, type Counsel } from "./models/consultant.js";
import { ModelFailure } from "./models/failure.js";
import type { Natives } from "./natives.js";
import { observe } from "./observing.js";
import { loadPatterns } from "./patterns.js";
import { renderPicture } from "./pictures.js";
import type { Policy } from "./policy.js";
import type { Backstage, Stage } from "./scenario/stage.js";
import type { SkillPlaces } from "./skills/catalogue.js";
import type { Target, TargetHost, TargetSpec } from "./targets/target.js";
import { timeLimit, VIDEO_MS } from "./time-limit.js";
import type { Turns } from "./turns.js";
import type { Vault } from "./vault.js";
import { startRecording, type Recording } from "./video.js";

const CLOSE_MS = 3000;

export interface GatewayOptions {
  journal: JournalWriter;
  vault: Vault;
  policy: Policy;
  /** Throws `Refusal` for a target that this run may not reach. */
  specOf: (target: string) => TargetSpec;
  /** What this run calls the phone. Throws `Refusal` if it has none. */
  phoneName: () => string;
  openTarget: (spec: TargetSpec, host: TargetHost) => Target;
  natives: Natives;
  /** Targets with a tree are read from their pixels too. */
  readsByOcr: boolean;
  skills: SkillPlaces;
  env: Record<string, string | undefined>;
  locks: string;
  /** Shared by the runs of one process, which then wait for a device. */
  turns?: Turns;
  timeLimitMs: number;
  saveFrames: boolean;
  frameCap?: FrameCap;
  /** For what concerns the user and no call. */
  warn?: (text: string) => void;
  exploring: { locale?: string; mostUnclassified?: number };
  models: Counsel;
  /** Only `reprise run` gives one, so nothing else can start a scenario's commands. */
  stage?: Stage;
}

/** An effect's result, and the screen that it names if it is an observation. */
export interface Performed {
  result: EffectResult;
  seen?: { id: string; screen: Screen };
}

/** The one way from the machines to the world. It checks, performs and masks, and never throws. */
export class Gateway {
  readonly frames: FrameStore;
  private readonly keeper: FrameKeeper;
  private readonly consultant: Consultant;
  private readonly devices = new Map<string, Device>();
  private readonly claims: Claims;
  private recollection?: Recollection;
  private recording?: Recording;
  private isServing = false;

  constructor(private readonly options: GatewayOptions) {
    const { journal } = options;
    this.frames = new FrameStore(journal.folder, (bytes) => options.frameCap?.count(bytes));
    this.claims = new Claims(options.locks, `run ${journal.id}`, options.turns);
    this.consultant = new Consultant(options.models, this.frames, (text) => options.vault.mask(text));
    const noteFrame = (screen: string, frame: string) => {
      journal.append({ type: "frame", screen, frame });
      journal.flush();
    };
    this.keeper = new FrameKeeper(this.frames, noteFrame, options.warn);
  }

  async perform(effect: Effect, cancel: AbortSignal): Promise<Performed> {
    this.isServing = true;
    const stop = new AbortController();
    const abort = () => stop.abort();
    cancel.addEventListener("abort", abort);
    let limitMs = 0;
    let timer: NodeJS.Timeout | undefined;
    try {
      // Waiting for a turn, and reaching another machine, have limits and messages of their own.
      if (
        effect.type === "observe" ||
        effect.type === "act" ||
        effect.type === "capture" ||
        effect.type === "desk" ||
        effect.type === "hierarchy"
      )
        await this.claims.take(this.device(effect.target), stop.signal);
      limitMs = timeLimit(effect, this.options, (name) => this.device(name));
      if (limitMs < Infinity) timer = setTimeout(abort, limitMs);
      return await this.carryOut(effect, stop.signal);
    } catch (error) {
      const message = this.options.vault.mask(messageOf(error));
      if (error instanceof Refusal || error instanceof InputError)
        return { result: { status: "refused", error: message } };
      if (cancel.aborted) return { result: { status: "cancelled", error: "Cancelled." } };
      debugError(error);
      if (error instanceof ModelFailure)
        return { result: { status: error.status, error: message, usage: error.usage } };
      if (!stop.signal.aborted) return { result: { status: "failed", error: message } };
      if ("withinMs" in effect) return { result: { status: "timeout", error: "The budget's time ran out." } };
      const late = `The target did not answer within ${Math.round(limitMs / 100) / 10} s. If it stays so, reset_app may recover it.`;
      return { result: { status: "timeout", error: late } };
    } finally {
      clearTimeout(timer);
      cancel.removeEventListener("abort", abort);
    }
  }

  /** Opens the target if this is its first use. Its device starts only with its first effect. */
  device(name: string): Device {
    let device = this.devices.get(name);
    if (!device) {
      const { journal, vault, policy, specOf, openTarget } = this.options;
      const spec = specOf(name);
      const natives = this.natives.for(spec);
      if (spec.type === "web" && spec.url !== undefined) {
        policy.checkScheme(spec.url);
        // It may carry a password or a token, which every screen's address would repeat.
        vault.address(spec.url);
      }
      const folder = join(journal.folder, "targets", sha256(name).slice(0, 8));
      makePrivateFolder(folder);
      const host: TargetHost = {
        folder,
        mask: (text) => vault.maskTyped(text),
        checkApp: (app) => policy.checkApp(app),
        refusalOfTap: () => policy.refusalOfStep("tap"),
        natives,
      };
      device = new Device(spec, openTarget(spec, host), natives, () => this.noteLifted(name));
      this.devices.set(name, device);
    }
    return device;
  }

  get natives(): Natives {
    return this.options.natives;
  }

  get models(): ModelsAtHand {
    return this.consultant.atHand();
  }

  opened(name: string): Device | undefined {
    return this.devices.get(name);
  }

  keepFrame(target: string, screen: string): void {
    const device = this.devices.get(target);
    if (device && this.options.saveFrames) this.keeper.keep(screen, () => device.grabFrame());
  }

  /** A call has ended, so other processes may have its devices, unless a touch is held on them. */
  releaseDevices(): void {
    this.isServing = false;
    for (const { target } of this.devices.values()) void target.confine?.(undefined);
    this.claims.release([...this.devices.values()]);
  }

  /** What may be known of the text that an action was to type, when its target never said where it went. */
  typedBy(effect: EffectOf<"act">): string | undefined {
    return disclosedBy(effect, this.options.vault);
  }

  /** Gives a resumed run back what its skill had kept in memory only. */
  async restore(progress: SkillProgress, vars: Record<string, string>): Promise<void> {
    this.recollection = await restoreSkill(progress, vars, this.loading());
  }

  restoreBrief(brief: Brief, target: string, vars: Record<string, string>): void {
    restoreBrief(brief, target, { ...this.options, env: { ...this.options.env, ...vars } });
  }

  restoreAdvice(effect: EffectOf<"advice">, advice: Advice, vars: Record<string, string>): void {
    restoreAdvice(effect, advice, { ...this.options, env: { ...this.options.env, ...vars } });
  }

  /** Resolves once the pictures taken so far are in the run's folder, or are taking too long. */
  framesKept(): Promise<void> {
    return atMost(CLOSE_MS, this.keeper.finished());
  }

  async close(): Promise<void> {
    const devices = [...this.devices.values()];
    await Promise.allSettled(devices.map((device) => device.lift()));
    await atMost(VIDEO_MS, Promise.resolve(this.recording?.stop()));
    await this.framesKept();
    const closing = [...devices.map(({ target }) => target.close()), this.options.natives.close()];
    await Promise.allSettled([
      atMost(CLOSE_MS * 2, Promise.allSettled(closing)),
      this.options.stage?.close(),
    ]);
    this.releaseDevices();
  }

  private loading(): SkillLoading {
    const { skills, env, vault, policy, specOf, phoneName, readsByOcr } = this.options;
    const windowOf = async (name: string) => {
      const { target } = this.device(name);
      await target.refresh?.();
      return {
        size: target.status().size,
        ocr: readsByOcr || (target.readsEither ? undefined : target.opaque === true),
      };
    };
    const twinAmong = (name: string, apps: string[]) => this.device(name).target.twinAmong?.(apps);
    return {
      places: skills,
      env,
      vault,
      policy,
      specOf,
      phoneName,
      windowOf,
      twinAmong,
      model: this.consultant.defaultAgent,
    };
  }

  private staged(): [Stage, Backstage] {
    const { stage } = this.options;
    if (!stage) throw new Refusal("Only `reprise run` plays a scenario and its runner steps.");
    return [stage, { ...this.loading(), device: (name) => this.device(name) }];
  }

  private noteLifted(target: string): void {
    if (!this.isServing) this.releaseDevices();
    this.options.journal.append({ type: "lifted", target });
    this.options.journal.flush();
  }

  private async carryOut(effect: Effect, signal: AbortSignal): Promise<Performed> {
    const { policy } = this.options;
    const ok = (value: EffectValue): Performed => ({ result: { status: "ok", value } });
    this.options.natives.recollection = "recall" in effect && effect.recall ? this.recollection : undefined;
    switch (effect.type) {
      case "observe": {
        const keeper = this.options.saveFrames ? this.keeper : undefined;
        return observe(effect, this.device(effect.target), { ...this.options, keeper }, signal);
      }
      case "act":
        return ok(await act(effect, this.device(effect.target), this.options, signal));
      case "film":
        return ok(await this.film(effect));
      case "capture": {
        const device = this.device(effect.target);
        const whole =
          effect.whole && (await device.alone(signal, async () => device.target.captureWhole?.(signal)));
        if (whole) {
          const { png, pixels, size } = whole;
          const frame = this.frames.put({ bytes: png, format: "png" });
          return ok({ type: "capture", picture: { frame, pixels, region: { x: 0, y: 0, ...size } } });
        }
        const picture = await device.alone(signal, () => device.target.capture(signal));
        const { pixels, region, ...image } = await renderPicture(picture, effect);
        return ok({ type: "capture", picture: { frame: this.frames.put(image), pixels, region } });
      }
      case "hierarchy": {
        const { readHierarchy } = await import("./inspect/hierarchy.js");
        const options = { ...this.options, frames: this.frames };
        return ok(await readHierarchy(effect, this.device(effect.target), options, signal));
      }
      case "connect":
        policy.checkStepType("target");
        this.device(effect.target);
        return ok({ type: "connect" });
      case "desk": {
        const device = this.device(effect.target);
        const read = () => (device.target.desk ? undefined : device.read(0, {}, signal));
        const desk = await device.alone(signal, async () => device.desk(await read()));
        return ok({ type: "desk", desk: this.options.vault.maskTexts(desk) });
      }
      case "skill": {
        const { skill, recollection } = await loadSkill(effect, this.loading());
        this.recollection = recollection;
        return ok({ type: "skill", skill });
      }
      case "scenario": {
        const [stage, backstage] = this.staged();
        return ok(await stage.load(effect, backstage));
      }
      case "task": {
        const [stage, backstage] = this.staged();
        return ok({ type: "task", report: await stage.perform(effect.task, backstage, signal) });
      }
      case "brief":
        return ok({
          type: "brief",
          brief: await briefOn(effect, this.options, this.opened(effect.target)?.screen?.app),
        });
      case "sighted": {
        const device = this.device(effect.target);
        const { indicators } = loadPatterns(this.options.skills);
        device.described = new Described(effect, device.screen, indicators, this.frames);
        return ok({ type: "sighted" });
      }
      case "clock":
        // A simulated app answers at once, and a walk on it would never let a cancel or a signal in.
        await (effect.afterMs ? sleep(effect.afterMs, undefined, { signal }) : nextTurn());
        return ok({
          type: "clock",
          ms: this.options.journal.elapsedMs,
          date: effect.dated ? new Date().toISOString() : undefined,
        });
      case "patterns":
        return ok({ type: "patterns", patterns: loadPatterns(this.options.skills, effect.file) });
      case "advice":
        return ok({ type: "advice", advice: await adviseOn(effect, this.options) });
      case "decide":
        return ok(await askDecider(effect, this.options, signal));
      case "ask": {
        const value = await this.consultant.perform(effect, signal);
        if (!effect.sealsChoice || value.type !== "ask") return ok(value);
        return ok({ ...value, answer: sealChoice(value.answer, this.options.vault) });
      }
      case "models":
      case "jev":
        return ok(await this.consultant.perform(effect, signal));
    }
  }

  private async film({ target, phase, path }: EffectOf<"film">): Promise<EffectValue> {
    const { recording } = this;
    if (phase === "start") {
      if (recording) throw new Refusal(`A recording to ${recording.path} is running. Stop it first.`);
      const device = this.device(target);
      this.recording = await startRecording(device, path, this.options.skills);
      return { type: "film", path: this.recording.path };
    }
    if (!recording) throw new Refusal("No recording in progress");
    this.recording = undefined;
    return { type: "film", path: recording.path, note: await recording.stop() };
  }
}
