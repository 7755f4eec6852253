import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { makePrivateFolder } from "../journal/files.js";
import { FrameStore } from "../journal/frames.js";
import { screenId, type JournalWriter } from "../journal/writer.js";
import type { Action, PlainAction } from "../model/action.js";
import type { Effect, EffectOf, EffectResult, EffectValue } from "../model/effect.js";
import { InputError, messageOf, Refusal } from "../model/errors.js";
import type { Screen } from "../model/screen.js";
import { PART_OF_SECRET, soundsSecret } from "../model/secret.js";
import { atMost, Device } from "./device.js";
import { FrameKeeper } from "./frame-keeper.js";
import { loadSkill } from "./load-skill.js";
import { lockDevice } from "./lock.js";
import { renderPicture } from "./pictures.js";
import type { Policy } from "./policy.js";
import type { SkillPlaces } from "./skill-files.js";
import type { Target, TargetHost, TargetSpec } from "./targets/target.js";
import type { Vault } from "./vault.js";

/** Extra time for an effect that has to start its device first. */
const START_MS = 30_000;
const MS_PER_CHARACTER = 20;
const POLL_MS = 40;
const CLOSE_MS = 3000;

export interface GatewayOptions {
  journal: JournalWriter;
  vault: Vault;
  policy: Policy;
  /** Throws `Refusal` for a target that this run may not reach. */
  specOf: (target: string) => TargetSpec;
  openTarget: (spec: TargetSpec, host: TargetHost) => Target;
  skills: SkillPlaces;
  env: Record<string, string | undefined>;
  locks: string;
  timeLimitMs: number;
  saveFrames: boolean;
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
  private readonly devices = new Map<string, Device>();
  private readonly held = new Map<Device, () => void>();

  constructor(private readonly options: GatewayOptions) {
    const { journal } = options;
    this.frames = new FrameStore(journal.folder);
    this.keeper = new FrameKeeper(this.frames, (screen, frame) => {
      journal.append({ type: "frame", screen, frame });
      journal.flush();
    });
  }

  async perform(effect: Effect, cancel: AbortSignal): Promise<Performed> {
    const stop = new AbortController();
    const abort = () => stop.abort();
    cancel.addEventListener("abort", abort);
    let limitMs = 0;
    let timer: NodeJS.Timeout | undefined;
    try {
      limitMs = this.timeLimit(effect);
      timer = setTimeout(abort, limitMs);
      return await this.carryOut(effect, stop.signal);
    } catch (error) {
      const message = this.options.vault.mask(messageOf(error));
      if (error instanceof Refusal || error instanceof InputError)
        return { result: { status: "refused", error: message } };
      if (cancel.aborted) return { result: { status: "cancelled", error: "Cancelled." } };
      if (!stop.signal.aborted) return { result: { status: "failed", error: message } };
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
      if (spec.type === "web" && spec.url !== undefined) {
        policy.checkScheme(spec.url);
        // It may carry a password or a token, which every screen's address would repeat.
        vault.address(spec.url);
      }
      const folder = join(journal.folder, "targets", String(this.devices.size + 1));
      makePrivateFolder(folder);
      const host: TargetHost = {
        folder,
        mask: (text) => vault.maskTyped(text),
        checkApp: (app) => policy.checkApp(app),
      };
      this.devices.set(name, (device = new Device(spec, openTarget(spec, host))));
    }
    return device;
  }

  opened(name: string): Device | undefined {
    return this.devices.get(name);
  }

  keepFrame(target: string, screen: string): void {
    const device = this.devices.get(target);
    if (device && this.options.saveFrames) this.keeper.keep(device, screen);
  }

  /** A call has ended, so other processes may have its devices. */
  releaseDevices(): void {
    for (const release of this.held.values()) release();
    this.held.clear();
  }

  async close(): Promise<void> {
    await atMost(CLOSE_MS, this.keeper.finished());
    await atMost(
      CLOSE_MS * 2,
      Promise.allSettled([...this.devices.values()].map(({ target }) => target.close())),
    );
    this.releaseDevices();
  }

  private timeLimit(effect: Effect): number {
    const { timeLimitMs, vault } = this.options;
    if (effect.type === "connect" || effect.type === "skill") return timeLimitMs;
    const limit =
      timeLimitMs + (this.device(effect.target).target.status().state === "connected" ? 0 : START_MS);
    if (effect.type === "observe") return limit + effect.settleMs + (effect.until?.waitMs ?? 0);
    if (effect.type === "capture") return limit;
    const { action } = effect;
    if (action.kind === "type") return limit + vault.open(action.text).length * MS_PER_CHARACTER;
    return limit + (action.kind === "swipe" ? action.durationMs : 0);
  }

  private async carryOut(effect: Effect, signal: AbortSignal): Promise<Performed> {
    const { policy, vault, skills, env, specOf } = this.options;
    const ok = (value: EffectValue): Performed => ({ result: { status: "ok", value } });
    switch (effect.type) {
      case "observe":
        return this.observe(effect, signal);
      case "act":
        return ok({ type: "act", typed: await this.act(effect, signal) });
      case "capture": {
        const device = this.claim(effect.target);
        const picture = await device.alone(signal, () => device.target.capture(signal));
        const { pixels, region, ...image } = await renderPicture(picture, effect);
        return ok({ type: "capture", picture: { frame: this.frames.put(image), pixels, region } });
      }
      case "connect":
        policy.checkStepType("target");
        this.device(effect.target);
        return ok({ type: "connect" });
      case "skill": {
        const isSimulated = (target: string) => specOf(target).type === "sim";
        return ok({
          type: "skill",
          skill: loadSkill(effect, { places: skills, env, vault, policy, isSimulated }),
        });
      }
    }
  }

  private claim(name: string): Device {
    const device = this.device(name);
    const { locks, journal } = this.options;
    const shared = device.target.device;
    if (shared !== undefined && !this.held.has(device))
      this.held.set(device, lockDevice(locks, shared, `run ${journal.id}`));
    return device;
  }

  private observe({ target, settleMs, until }: EffectOf<"observe">, signal: AbortSignal): Promise<Performed> {
    const device = this.claim(target);
    const start = performance.now();
    return device.alone(signal, async () => {
      for (;;) {
        if (until) await sleep(Math.min(POLL_MS, until.waitMs), undefined, { signal });
        const screen = this.options.vault.maskScreen(await device.target.observe(settleMs, signal));
        const id = screenId(screen);
        const elapsedMs = Math.ceil(performance.now() - start);
        if (until?.unlike === id && elapsedMs < until.waitMs) continue;
        device.screen = screen;
        return {
          result: { status: "ok", value: { type: "observe", screen: id, elapsedMs } },
          seen: { id, screen },
        };
      }
    });
  }

  /** Returns what may be known of the text behind the action's handle. */
  private async act(effect: EffectOf<"act">, signal: AbortSignal): Promise<string | undefined> {
    const { policy, vault } = this.options;
    const { element } = effect;
    const device = this.claim(effect.target);
    const { action, sealed } = this.opening(effect.action);
    const isSecretField =
      element !== undefined && (element.role === "password" || soundsSecret(element.text));
    // Known before the first key, so that an error or a time-out cannot let it out.
    if (action.kind === "type" && isSecretField) vault.addSecret(action.text);
    policy.checkAction(effect, action, device.spec, device.screen);
    const { secure } = await device.alone(signal, async () => {
      await device.grabbed();
      signal.throwIfAborted();
      return device.target.act(action, signal);
    });
    if (sealed === undefined) return undefined;
    if (action.kind === "key") return secure || isSecretField ? PART_OF_SECRET : sealed;
    if (secure) vault.addSecret(sealed);
    return vault.disclose(sealed, element?.text);
  }

  private opening(action: Action): { action: PlainAction; sealed?: string } {
    const { vault } = this.options;
    if (action.kind !== "type" && action.kind !== "key" && action.kind !== "open") return { action };
    const text = action.kind === "type" ? action.text : action.kind === "key" ? action.key : action.url;
    const plain = vault.open(text);
    const sealed = typeof text === "string" ? undefined : plain;
    if (action.kind === "key") return { action: { ...action, key: plain }, sealed };
    return {
      action: action.kind === "type" ? { kind: "type", text: plain } : { kind: "open", url: plain },
      sealed,
    };
  }
}
