import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../../model/errors.js";
import { holdsPoint, type Point } from "../../model/screen.js";
import type { DesktopWindow, HeardInput } from "../../native/port.js";
import type { TargetHost } from "../targets/target.js";
import { checkWindow } from "../targets/window/choose-window.js";
import type { Shot } from "../targets/window/eyes.js";
import type { WindowTarget } from "../targets/window/window-target.js";
import { onStage } from "../targets/window/stage.js";
import type { Place } from "../targets/window/surface.js";
import { motionOfKey, switchesApps } from "./heard-keys.js";
import { belongsTo, windowAt } from "./ownership.js";
import { pixelGlimpse } from "./pixel-glimpse.js";
import type { Glimpse, Hearer, Motion, Witness } from "./witness.js";

const POLL_MS = 40;
/** An input is heard a few frames after it happened, and wants the frame from before it. */
const FRAMES_KEPT = 12;
/** How long a system takes to move the keys to a window that was clicked: as a rule, and when it is busy. */
const FOCUS_LAG_MS = { usual: 300, longest: 3000 };
/** Pixels do not say that an app is still working, so the last input is given this long to show. */
const REACTION_MS = 600;

export interface WatchOptions {
  ocr: boolean;
  settleMs: number;
  /** The window that has the keys at the start is the terminal that runs this. */
  fromTerminal: boolean;
}

interface Frame {
  /** When its capture had ended, by `performance.now`. */
  time: number;
  shot: Shot;
  glimpse: Glimpse;
  /** Absent while the window is paused or minimised, when the shot is the last one taken. */
  place?: Place;
  windows: DesktopWindow[];
}

/** Films a window while it listens, and pairs each input that is meant for it with the frame from just before. */
export class WindowWitness implements Witness {
  private frames: Frame[] = [];
  private terminal?: number;
  /** When listening began. Each delivery can only show that it was earlier. */
  private origin = Infinity;
  private lastClick?: { time: number; isOurs: boolean };
  private stirredAt = -Infinity;
  private isFilming = false;
  private filming?: Promise<void>;
  private stopListening?: () => Promise<void>;

  constructor(
    private readonly target: WindowTarget,
    private readonly host: TargetHost,
    private readonly options: WatchOptions,
  ) {}

  async open(): Promise<Glimpse> {
    const windows = await (await this.host.natives.desktop()).windows();
    const { shot, place } = await this.target.snapshot();
    if (!place.window && this.options.fromTerminal)
      this.terminal = windows.find(({ focused }) => focused)?.id;
    this.keep(shot, place, windows);
    return this.now();
  }

  async listen(hearer: Hearer): Promise<void> {
    const desktop = await this.host.natives.desktop();
    await this.open();
    this.stopListening = await desktop.listen((heard) => this.hear(heard, hearer));
    this.origin = Math.min(this.origin, performance.now());
    this.isFilming = true;
    this.filming = this.film()
      .catch(() => {})
      .then(() => {
        if (this.isFilming) hearer.gone();
        this.isFilming = false;
      });
  }

  now(): Glimpse {
    return this.frameAt(Infinity).glimpse;
  }

  async stop(): Promise<void> {
    try {
      await this.stopListening?.();
    } finally {
      const deadline = performance.now() + this.options.settleMs;
      const isResting = () => this.frameAt(Infinity).time - this.stirredAt >= REACTION_MS;
      while (this.isFilming && !isResting() && performance.now() < deadline) await sleep(POLL_MS);
      this.isFilming = false;
      await this.filming;
    }
  }

  /** Ends when it is stopped, or the window has closed. */
  private async film(): Promise<void> {
    const desktop = await this.host.natives.desktop();
    const watched = this.frameAt(Infinity).place?.window;
    while (this.isFilming) {
      const windows = await desktop.windows();
      const isOpen = ({ id, pid }: DesktopWindow) =>
        pid === watched?.pid && (id === watched.id || this.target.dialect.phone);
      if (watched && watched.id !== 0 && !windows.some(isOpen)) return;
      const taken = await this.target.snapshot().catch(() => undefined);
      if (!taken && this.target.status().state === "lost") return;
      this.keep(taken?.shot ?? this.frameAt(Infinity).shot, taken?.place, windows);
      await sleep(POLL_MS);
    }
  }

  private keep(fresh: Shot, place: Place | undefined, windows: DesktopWindow[]): void {
    const [last, time] = [this.frames.at(-1), performance.now()];
    const natives = this.options.ocr ? this.host.natives : undefined;
    const isSame = last && last.shot.title === fresh.title && last.shot.bitmap.data.equals(fresh.bitmap.data);
    const { shot, glimpse } = isSame
      ? last
      : { shot: fresh, glimpse: pixelGlimpse(fresh, this.target.dialect.phone, natives) };
    if (!isSame) this.stirredAt = time;
    this.frames = [...this.frames.slice(1 - FRAMES_KEPT), { time, shot, glimpse, place, windows }];
  }

  private frameAt(time: number): Frame {
    const frame = this.frames.findLast((each) => each.time <= time) ?? this.frames[0];
    if (!frame) throw new Error("The window was asked for before it was opened.");
    return frame;
  }

  private hear(heard: HeardInput, hearer: Hearer): void {
    this.origin = Math.min(this.origin, performance.now() - heard.ms);
    const time = this.origin + heard.ms;
    const frame = this.frameAt(time);
    const { place } = frame;
    if (!place) return;
    const tell = (motion: Motion) => {
      this.stirredAt = performance.now();
      hearer.hear({ ...motion, ms: heard.ms, before: frame.glimpse });
    };
    if (heard.type === "key") {
      if (!this.hasKeys(frame, place) || switchesApps(heard)) return;
      const motion = motionOfKey(heard, this.target.dialect.phone);
      return motion ? tell(motion) : hearer.passOver("a key that no step can press");
    }
    const at = onStage(heard.at, place.bounds);
    // A drag may end anywhere.
    if (heard.type === "up") {
      if (heard.button === "left" && this.lastClick?.isOurs) tell({ type: "up", at });
      return;
    }
    const isOurs = this.takesPointer(frame, place, heard.at);
    if (heard.type === "down") this.lastClick = { time, isOurs };
    if (!isOurs) return;
    const gain = this.target.dialect.scrollGain;
    if (heard.type === "scroll") tell({ type: "scroll", at, dx: heard.dx / gain, dy: heard.dy / gain });
    else if (heard.button === "left") tell({ type: "down", at });
    else hearer.passOver(`a ${heard.button} click`);
  }

  private takesPointer({ windows }: Frame, place: Place, at: Point): boolean {
    const window = windowAt(windows, at, place.bounds);
    return holdsPoint(place.bounds, at) && belongsTo(place, window) && !this.isPrivate(window);
  }

  private hasKeys({ time, windows }: Frame, place: Place): boolean {
    const { lastClick } = this;
    if (lastClick) {
      const hasFollowed = (seen: Frame) =>
        seen.time > lastClick.time && seen.time <= time && seen.place?.inFront === lastClick.isOurs;
      const lagMs = this.frames.some(hasFollowed) ? FOCUS_LAG_MS.usual : FOCUS_LAG_MS.longest;
      if (lastClick.time > time - lagMs) return lastClick.isOurs;
    }
    return place.inFront && !this.isPrivate(windows.find(({ focused }) => focused));
  }

  private isPrivate(window: DesktopWindow | undefined): boolean {
    if (!window) return false;
    try {
      checkWindow(this.host, window);
    } catch (error) {
      if (error instanceof Refusal) return true;
      throw error;
    }
    return window.id === this.terminal;
  }
}
