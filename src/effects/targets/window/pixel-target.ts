import { pointsOf, type ActionOf, type CursorMode, type PlainAction } from "../../../model/action.js";
import { messageOf, Refusal } from "../../../model/errors.js";
import type { Point, Screen, Size } from "../../../model/screen.js";
import type { InputEvent } from "../../../native/input.js";
import type { Desktop } from "../../../native/port.js";
import { croppedTo, pictureOf } from "../../bitmaps.js";
import type {
  ActReport,
  FieldKind,
  HealthCheck,
  InputTiming,
  Picture,
  Target,
  TargetHost,
  TargetStatus,
} from "../target.js";
import { basicActions } from "../target.js";
import type { Dialect, Hands } from "./dialect.js";
import { Eyes, type Shot } from "./eyes.js";
import { onDesktop, planGesture, type Gesture } from "./gestures.js";
import { checkSurface } from "./health.js";
import { press, slide, withCursor } from "./pointer.js";
import { bringToFront, requirePlace, type Absence, type Place, type Surface } from "./surface.js";
import { pressKey, typeText } from "./typing.js";

const ECHO_SETTLE_MS = 1500;
const TOUCH_MOVE_MS = 100;

/** A surface of the desktop, read by OCR and touched by posted events. */
export class PixelTarget implements Target {
  readonly opaque = true;
  readonly device: string;
  private readonly eyes: Eyes;
  private found?: Place | Absence;
  /** Where it was when it was last read, which is what an action was decided on. */
  private read?: Place;
  private finger?: Point;

  constructor(
    private readonly host: TargetHost,
    private readonly surface: Surface,
    readonly dialect: Dialect,
    private readonly timing: InputTiming,
  ) {
    this.device = host.natives.seat;
    this.eyes = new Eyes(
      () => this.grab(true),
      ({ bitmap, size }, signal) => host.natives.read(bitmap, { size, phone: dialect.phone }, signal),
      timing.framePoll,
      () => {
        const { recollection } = host.natives;
        return (
          recollection && (({ bitmap, size }) => recollection.match(bitmap, { size, phone: dialect.phone }))
        );
      },
    );
  }

  get shownAt(): number | undefined {
    return this.eyes.shownAt;
  }

  status(): TargetStatus {
    const { found } = this;
    const actions = [
      ...basicActions,
      ...(this.host.natives.usesSwift ? (["pinch", "rotate"] as const) : []),
      ...this.dialect.commands,
    ];
    if (found?.state !== "connected") return { state: "idle", size: { w: 0, h: 0 }, actions, ...found };
    const { x, y, w, h } = found.bounds;
    return { state: "connected", size: { w, h }, at: { x, y }, actions };
  }

  async refresh(): Promise<void> {
    try {
      this.found = await this.surface.find(await this.host.natives.desktop());
    } catch (error) {
      this.found = { state: "lost", detail: messageOf(error) };
    }
  }

  checkHealth(): Promise<HealthCheck[]> {
    return checkSurface(this.host.natives, this.surface, () => this.grab(false));
  }

  async observe(settleMs: number, signal: AbortSignal): Promise<Screen> {
    const desktop = await this.host.natives.desktop();
    if (this.surface.wake && (await this.surface.find(desktop)).state === "paused")
      await this.surface.wake(desktop, signal);
    return this.eyes.look(settleMs, signal);
  }

  async capture(): Promise<Picture> {
    const { bitmap, size } = await this.grab(false);
    return pictureOf(bitmap, size);
  }

  async film(path: string): Promise<(() => Promise<void>) | undefined> {
    const desktop = await this.host.natives.desktop();
    const { window, bounds } = await this.locate(desktop);
    return desktop.film?.(window ? { window } : { area: bounds }, path);
  }

  async act(
    action: PlainAction,
    signal: AbortSignal,
    cursor = this.dialect.cursor,
    field?: FieldKind,
  ): Promise<ActReport> {
    signal.throwIfAborted();
    const desktop = await this.host.natives.desktop();
    const { dialect, eyes } = this;
    let hasPosted = false;
    const hands = async (): Promise<Hands> => ({
      desktop,
      window: (await this.locate(desktop)).window,
      post: async (events) => {
        await desktop.post(events, this.keysTo(await this.inFront(desktop, signal)), signal);
        hasPosted = true;
        eyes.noteAction();
      },
    });
    const typist = async () => ({
      ...{ dialect, hands: await hands(), screen: eyes.lastScreen },
      look: () => eyes.lookClosely(ECHO_SETTLE_MS, signal),
    });
    try {
      switch (action.kind) {
        case "type":
          return await typeText(action.text, field, await typist());
        case "key":
          return await pressKey(action, await typist());
        case "touch":
          return await this.touch(action, desktop, signal);
        default:
          if (isGesture(action)) return await this.gesture(action, desktop, cursor, signal);
          return this.noting(await dialect.command(action, await hands()));
      }
    } catch (error) {
      // A refusal promises that nothing was touched.
      throw hasPosted && error instanceof Refusal
        ? new Error(`Part of it was typed. ${error.message}`)
        : error;
    }
  }

  async close(): Promise<void> {}

  private noting(report: ActReport): ActReport {
    if (!report.byHand) this.eyes.noteAction();
    return report;
  }

  private async gesture(gesture: Gesture, desktop: Desktop, cursor: CursorMode, signal: AbortSignal) {
    const place = await this.aim(gesture, desktop, signal);
    const events = await planGesture(gesture, place.bounds, {
      desktop,
      dialect: this.dialect,
      timing: this.timing,
    });
    const back: InputEvent[] = cursor === "preserving" ? [{ type: "warp", at: await desktop.pointer() }] : [];
    await desktop.post(
      [...events, ...back],
      gesture.kind === "hold_keys" ? this.keysTo(place) : place.window,
      signal,
    );
    this.eyes.noteAction();
    return {};
  }

  private async touch(action: ActionOf<"touch">, desktop: Desktop, signal: AbortSignal): Promise<ActReport> {
    const { phase, at, durationMs = TOUCH_MOVE_MS } = action;
    const from = this.finger;
    this.finger = undefined;
    if (phase === "cancel") {
      desktop.release();
    } else {
      const { bounds, window } = await this.aim(action, desktop, signal);
      const to = at ? onDesktop(at, bounds) : from;
      if (!to) throw new Refusal("No touch is held. Begin one first.");
      const moving = from && at ? slide(from, to, durationMs) : [];
      const events =
        phase === "begin" ? [press("down", to)] : phase === "move" ? moving : [...moving, press("up", to)];
      await desktop.post(withCursor(events), window, signal);
      if (phase !== "end") this.finger = to;
    }
    this.eyes.noteAction();
    return {};
  }

  /** The place in front, provided that the action's points still mean what they did. */
  private async aim(action: PlainAction, desktop: Desktop, signal: AbortSignal): Promise<Place> {
    const place = await this.inFront(desktop, signal);
    const sizeText = ({ w, h }: Size) => `${w}x${h}`;
    if (this.read && sizeText(this.read.bounds) !== sizeText(place.bounds)) {
      throw new Refusal(
        `The window has just been resized or rotated, to ${sizeText(place.bounds)}. Look again.`,
      );
    }
    const middle = { x: place.bounds.w / 2, y: place.bounds.h / 2 };
    const points = action.kind === "scroll" ? [middle] : pointsOf(action);
    await this.surface.checkPoints?.(
      desktop,
      points.map((point) => onDesktop(point, place.bounds)),
    );
    return place;
  }

  /** On the desktop, keys go to the window that had them at the last look, or nowhere. */
  private keysTo(place: Place) {
    return place.window ?? this.read?.keysTo ?? place.keysTo;
  }

  private inFront(desktop: Desktop, signal: AbortSignal): Promise<Place> {
    return bringToFront(() => this.locate(desktop), desktop, this.timing.focusSettle, signal);
  }

  private async locate(desktop: Desktop): Promise<Place> {
    return requirePlace((this.found = await this.surface.find(desktop)));
  }

  private async grab(toRead: boolean): Promise<Shot> {
    const { shot, place } = await this.snapshot();
    if (toRead) this.read = place;
    return shot;
  }

  /** Its pixels as they are now, and where they lie. */
  async snapshot(): Promise<{ shot: Shot; place: Place }> {
    const desktop = await this.host.natives.desktop();
    const place = await this.locate(desktop);
    const { window, bounds, app, title } = place;
    const size = { w: bounds.w, h: bounds.h };
    const bitmap = croppedTo(
      await desktop.capture(window && !place.hasPopups ? { window, bounds } : { area: bounds }),
      size,
    );
    return { shot: { bitmap, size, app, title }, place };
  }
}

function isGesture(action: PlainAction): action is Gesture {
  return "at" in action || "from" in action || action.kind === "scroll" || action.kind === "hold_keys";
}
