import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { debugError } from "../journal/debug.js";
import { FrameStore } from "../journal/frames.js";
import type { ModelsAtHand } from "../model/ask.js";
import type { Effect, EffectOf, EffectValue } from "../model/effect.js";
import { InputError, messageOf, Refusal } from "../model/errors.js";
import type { Brief } from "../model/exploration.js";
import type { Advice } from "../model/goal.js";
import { act, disclosedBy } from "./acting.js";
import { adviseOn, restoreAdvice } from "./advice.js";
import { briefOn, restoreBrief } from "./brief.js";
import { capture } from "./capturing.js";
import { sealChoice } from "./chosen-text.js";
import { askDecider } from "./decider.js";
import { Described } from "./described.js";
import { Device } from "./device.js";
import { atMost } from "./waiting.js";
import { Devices } from "./devices.js";
import { Filming } from "./filming.js";
import { FrameKeeper } from "./frame-keeper.js";
import type { GatewayOptions, Performed } from "./gateway-types.js";
import { loadSkill, type SkillLoading } from "./skills/load.js";
import { restoreSkill, type SkillProgress } from "./skills/restore.js";
import type { Recollection } from "./recollection.js";
import { Consultant } from "./models/consultant.js";
import { ModelFailure } from "./models/failure.js";
import type { Natives } from "./natives.js";
import { observe } from "./observing.js";
import { loadPatterns } from "./patterns.js";
import type { Backstage, Stage } from "./scenario/stage.js";
import { timeLimit, VIDEO_MS } from "./time-limit.js";

const CLOSE_MS = 3000;

/** The one way from the machines to the world. It checks, performs and masks, and never throws. */
export class Gateway {
  readonly frames: FrameStore;
  private readonly keeper: FrameKeeper;
  private readonly consultant: Consultant;
  private readonly devices: Devices;
  private readonly filming = new Filming();
  private recollection?: Recollection;

  constructor(private readonly options: GatewayOptions) {
    const { journal } = options;
    this.frames = new FrameStore(journal.folder, (bytes) => options.frameCap?.count(bytes));
    this.devices = new Devices(options);
    this.consultant = new Consultant(options.models, this.frames, (text) => options.vault.mask(text));
    const noteFrame = (screen: string, frame: string) => {
      journal.append({ type: "frame", screen, frame });
      journal.flush();
    };
    this.keeper = new FrameKeeper(this.frames, noteFrame, options.warn);
  }

  async perform(effect: Effect, cancel: AbortSignal): Promise<Performed> {
    const stop = new AbortController();
    const abort = () => stop.abort();
    cancel.addEventListener("abort", abort);
    let limitMs = 0;
    let timer: NodeJS.Timeout | undefined;
    try {
      // Waiting for a turn, and reaching another machine, have limits and messages of their own.
      const claiming = this.devices.claimFor(effect, stop.signal);
      if (claiming) await claiming;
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

  device(name: string): Device {
    return this.devices.open(name);
  }

  get natives(): Natives {
    return this.options.natives;
  }

  get models(): ModelsAtHand {
    return this.consultant.atHand();
  }

  opened(name: string): Device | undefined {
    return this.devices.opened(name);
  }

  keepFrame(target: string, screen: string): void {
    const device = this.opened(target);
    if (device && this.options.saveFrames) this.keeper.keep(screen, () => device.grabFrame());
  }

  releaseDevices(): void {
    this.devices.release();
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
    const devices = this.devices.all;
    await Promise.allSettled(devices.map((device) => device.lift()));
    await atMost(VIDEO_MS, this.filming.close());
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
        return ok(
          await (effect.phase === "start"
            ? this.filming.start(() => this.device(effect.target), effect.path, this.options.skills)
            : this.filming.stop()),
        );
      case "capture":
        return ok(await capture(effect, this.device(effect.target), this.frames, signal));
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
}
