import { hostname } from "node:os";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { CursorMode, PlainAction } from "../model/action.js";
import type { Desk } from "../model/desk.js";
import { messageOf, Refusal } from "../model/errors.js";
import type { Screen } from "../model/screen.js";
import { joinReadings } from "../screen/join.js";
import { deskWindowOf } from "../screen/windows.js";
import { decode } from "./bitmaps.js";
import type { Described } from "./described.js";
import { Finger, TOUCH_IDLE_MS } from "./finger.js";
import type { TargetNatives } from "./natives.js";
import type { ActReport, FieldKind, Picture, Reading, Target, TargetSpec } from "./targets/target.js";
import { atMost, untilAborted } from "./waiting.js";

/** How long an action lets a frame's grab finish first. After that the frame is given up. */
const GRAB_MS = 1000;
const LIFT_MS = 3000;

/** A target in use: it does one thing at a time, and stays busy until that thing has really ended. */
export class Device {
  /** The latest reading, masked. */
  screen?: Screen;
  described?: Described;
  /** The last action that was not a swipe or a drag, which move about within a screen. */
  lastAction?: PlainAction;
  /** By `performance.now`. */
  actedAt?: number;
  actBeganAt?: number;
  readonly finger: Finger;
  private work: Promise<unknown> = Promise.resolve();
  private grab: Promise<unknown> = Promise.resolve();

  constructor(
    readonly spec: TargetSpec,
    readonly target: Target,
    readonly natives: TargetNatives,
    private readonly onLifted: () => void,
  ) {
    this.finger = new Finger(() => this.liftWhenFree());
  }

  async read(settleMs: number, reading: Reading, signal: AbortSignal): Promise<Screen> {
    const { target, spec, natives } = this;
    const { source } = reading;
    if (target.readsEither) return target.observe(settleMs, signal, reading);
    if (target.opaque && source === "tree")
      throw new Refusal('This target has only pixels, and no tree to read. Use the source "auto" or "ocr".');
    const screen = await target.observe(settleMs, signal);
    if (target.opaque || (source !== "ocr" && source !== "both")) return screen;
    const { app, url, size, busy, keptFrom, heldBack } = screen;
    const bitmap = await decode((await (await target.capture(signal)).encode()).bytes);
    const read = await natives.read(bitmap, { size, phone: spec.type === "sim" }, signal);
    return source === "both" ? joinReadings(screen, read) : { ...read, app, url, busy, keptFrom, heldBack };
  }

  /** A target that is no computer's has one window, which is known once it has been read. */
  async desk(screen = this.screen): Promise<Desk> {
    if (this.target.desk) return this.target.desk();
    await this.target.refresh?.();
    const { size } = this.target.status();
    return {
      ...{ host: hostname(), os: this.spec.type, time: new Date().toISOString() },
      ...{ screen: size, view: size, scale: 1, displays: [{ x: 0, y: 0, ...size }] },
      windows: screen ? [deskWindowOf(screen)] : [],
    };
  }

  async act(
    action: PlainAction,
    signal: AbortSignal,
    cursor?: CursorMode,
    field?: FieldKind,
  ): Promise<ActReport> {
    // Or the frame could show what the action did.
    await this.grab;
    signal.throwIfAborted();
    this.finger.check(action);
    this.actBeganAt = performance.now();
    try {
      const report = await this.repeat(action, () => this.target.act(action, signal, cursor, field));
      this.actedAt = performance.now();
      this.finger.follow(action);
      if (!/^(swipe|drag|scroll|wheel|hover|nudge)$/.test(action.kind))
        this.lastAction = action.kind === "type" ? undefined : action;
      return report;
    } catch (error) {
      if (action.kind !== "touch" || !this.finger.isDown) throw error;
      await this.lift();
      throw new Error(`${messageOf(error)} The touch was lifted.`, { cause: error });
    }
  }

  private async repeat(action: PlainAction, once: () => Promise<ActReport>): Promise<ActReport> {
    let report = await once();
    for (let done = 1; action.kind === "key" && done < (action.times ?? 1); done++) {
      try {
        report = { ...report, ...(await once()) };
      } catch (error) {
        throw new Error(`It stopped after ${done} of the presses. ${messageOf(error)}`, { cause: error });
      }
    }
    return report;
  }

  /** Lets go of a held touch. */
  async lift(): Promise<void> {
    if (!this.finger.isDown) return;
    this.finger.forget();
    await atMost(LIFT_MS, this.target.act({ kind: "touch", phase: "cancel" }, AbortSignal.timeout(LIFT_MS)));
    this.onLifted();
  }

  liftWhenFree(): void {
    this.alone(AbortSignal.timeout(TOUCH_IDLE_MS), () => this.lift()).catch(() => {});
  }

  /** Runs `task` once the one before has ended. If the signal comes first, `task` never starts. */
  async alone<Result>(signal: AbortSignal, task: () => Promise<Result>): Promise<Result> {
    const turn = this.work.then(() => {
      signal.throwIfAborted();
      started = true;
      return task();
    });
    let started = false;
    this.work = turn.catch(() => {});
    try {
      return await untilAborted(turn, signal);
    } catch (error) {
      if (started) throw error;
      throw new Refusal(
        "The target is still busy with an earlier action that has not ended. Try again; if it stays so, restart reprise.",
      );
    }
  }

  /** Grabs the screen once the reply has gone. Undefined if that fails, since no call depends on a frame. */
  grabFrame(): Promise<Picture | undefined> {
    const signal = AbortSignal.timeout(GRAB_MS);
    const grab = nextTurn()
      .then(() => untilAborted(this.target.capture(signal), signal))
      .catch(() => undefined);
    return (this.grab = grab);
  }
}
