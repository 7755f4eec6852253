import type { Point } from "../../../model/screen.js";
import type { EventFields, InputEvent } from "../../../native/input.js";
import { along, FRAME_MS, frameCount, wait, withCursor } from "./pointer.js";

/** CGEvent's fields by number. Apple documents few of them; these are the ones that a real trackpad sets. */
const field = {
  lines: { y: 11, x: 12 },
  fromDevice: 45,
  sender: 87,
  continuous: 88,
  fixedLines: { y: 93, x: 94 },
  pixels: { y: 96, x: 97 },
  scrollPhase: 99,
  gestureKind: 110,
  gestureDoubles: [113, 114, 116, 118],
  gestureBits: [115, 117, 164],
  momentumPhase: 123,
  gesturePhase: 132,
  inverted: 137,
  timestamp: 169,
  momentumAgain: 173,
  acceleratedLines: { y: 176, x: 175 },
  velocity: { y: 178, x: 177 },
} as const;

const phase = { none: 0, began: 1, changed: 2, ended: 4, mayBegin: 128 };
const momentum = { none: 0, begins: 1, goesOn: 2, ends: 3 };
const gestureKinds = { rotate: 5, zoom: 8 };

/** In points a second: from the first a swipe has momentum, and from the second it turns a paged feed. */
const FLICK_SPEED = 500;
const PAGING_SPEED = 2000;
const LEAST_SCROLL_FRAMES = 5;
const TAIL_FRAMES = 90;
const DECAY = 0.94;
const PIXELS_PER_LINE = 10.2;
const VELOCITY_GAIN = 1.75;
const STILL = { x: 0, y: 0 };

export interface Swipe {
  from: Point;
  to: Point;
  durationMs: number;
  /** Scrolled pixels for each point that the finger moves. */
  gain: number;
  /** Whether a quick swipe coasts on. */
  coasts: boolean;
  sender?: number;
}

function speedOf({ from, to, durationMs }: Swipe): number {
  return (Math.hypot(to.x - from.x, to.y - from.y) / durationMs) * 1000;
}

/** A swipe is a two-finger scroll, with its phases: iPhone Mirroring ignores a bare wheel. */
export function swipe(gesture: Swipe): InputEvent[] {
  const { from, to, durationMs, gain, coasts, sender } = gesture;
  const at = along(from, to, 0.5);
  const frames = frameCount(durationMs, LEAST_SCROLL_FRAMES);
  const isFlick = coasts && speedOf(gesture) >= FLICK_SPEED;
  const weights = isFlick
    ? [...series(frames, (n) => n), ...series(TAIL_FRAMES, (n) => frames * DECAY ** n)]
    : series(frames, () => 1);
  const deltas = share({ x: (to.x - from.x) * gain, y: (to.y - from.y) * gain }, weights);
  const dragged = deltas.slice(0, frames);
  const tail = deltas.slice(frames, deltas.findLastIndex(({ x, y }) => x !== 0 || y !== 0) + 1);
  const scroll = (delta: Point, scrollPhase: number, momentumPhase: number, velocity = STILL): InputEvent => {
    const fields = {
      [field.continuous]: 1,
      ...onAxes(field.pixels, delta, (pixels) => pixels),
      [field.scrollPhase]: scrollPhase,
      [field.momentumPhase]: momentumPhase,
    };
    const event = { type: "scroll", at, dx: delta.x, dy: delta.y, fields } as const;
    if (!isFlick || speedOf(gesture) < PAGING_SPEED) return event;
    const paging = pagingFields(delta, velocity, momentumPhase, sender);
    return { ...event, clearFlags: true, fields: { ...fields, ...paging.fields }, doubles: paging.doubles };
  };
  const times = ({ x, y }: Point, factor: number) => ({ x: x * factor, y: y * factor });
  const liftOff = times(dragged.at(-1) ?? STILL, VELOCITY_GAIN);
  const coasting = tail.flatMap((delta, index) => [
    scroll(
      delta,
      phase.none,
      index === 0 ? momentum.begins : momentum.goesOn,
      times(liftOff, DECAY ** (index + 1)),
    ),
    ...wait(FRAME_MS),
  ]);
  return [
    // The warp must come before the cursor is hidden.
    { type: "warp", at },
    ...withCursor([
      ...wait(100),
      { type: "move", at },
      ...wait(50),
      scroll(STILL, phase.mayBegin, momentum.none),
      ...wait(100),
      ...dragged.flatMap((delta, index) => [
        scroll(delta, index === 0 ? phase.began : phase.changed, momentum.none, times(delta, VELOCITY_GAIN)),
        ...wait(durationMs / frames),
      ]),
      scroll(STILL, phase.ended, momentum.none),
      ...wait(FRAME_MS),
      ...coasting,
      // Without this the next swipe is ignored.
      ...(isFlick ? [scroll(STILL, phase.none, momentum.ends)] : []),
    ]),
  ];
}

function series(length: number, term: (n: number) => number): number[] {
  return Array.from({ length }, (_, index) => term(index + 1));
}

/** Whole parts of `total` by weight. Rounding the running sum makes them add up exactly. */
function share(total: Point, weights: number[]): Point[] {
  const whole = weights.reduce((sum, weight) => sum + weight, 0);
  let [sum, given] = [0, STILL];
  return weights.map((weight) => {
    sum += weight;
    const [earlier, fraction] = [given, sum / whole];
    given = { x: Math.round(total.x * fraction), y: Math.round(total.y * fraction) };
    return { x: given.x - earlier.x || 0, y: given.y - earlier.y || 0 };
  });
}

function onAxes(numbers: Point, delta: Point, value: (along: number) => number): Record<number, number> {
  return { [numbers.y]: value(delta.y) || 0, [numbers.x]: value(delta.x) || 0 };
}

function pagingFields(delta: Point, velocity: Point, momentumPhase: number, sender = 0): EventFields {
  const lines = (pixels: number) => pixels / PIXELS_PER_LINE;
  const wholeLines = (pixels: number) =>
    Math.trunc(lines(pixels)) || (Math.abs(pixels) >= 5 ? Math.sign(pixels) : 0);
  return {
    fields: {
      [field.fromDevice]: 1,
      [field.inverted]: 1,
      [field.sender]: sender,
      [field.timestamp]: "now",
      [field.momentumAgain]: momentumPhase,
      ...onAxes(field.lines, delta, wholeLines),
      ...onAxes(field.fixedLines, delta, (pixels) => Math.trunc(lines(pixels) * 65536)),
    },
    doubles: {
      ...onAxes(field.acceleratedLines, delta, (pixels) => -lines(pixels)),
      ...onAxes(field.velocity, velocity, (speed) => -speed),
    },
  };
}

/** A pinch or a rotation. iPhone Mirroring heeds it only if `sender` is a trackpad that exists. */
export function twoFingers(
  gesture: { at: Point; durationMs: number } & ({ scale: number } | { degrees: number }),
  sender: number,
): InputEvent[] {
  const { at, durationMs } = gesture;
  const frames = frameCount(durationMs);
  const [kind, step] =
    "scale" in gesture
      ? [gestureKinds.zoom, gesture.scale ** (1 / frames) - 1]
      : [gestureKinds.rotate, gesture.degrees / frames];
  const container = { [field.fromDevice]: 1, [field.sender]: sender };
  const frame = (gesturePhase: number, delta: number): InputEvent[] => {
    const each = (numbers: readonly number[], value: number) =>
      Object.fromEntries(numbers.map((n) => [n, value]));
    const bits = new Uint32Array(Float32Array.of(delta).buffer)[0] ?? 0;
    const fields = { ...container, [field.gestureKind]: kind, [field.gesturePhase]: gesturePhase };
    return [
      { type: "gesture", at, fields: container },
      {
        type: "gesture",
        at,
        fields: { ...fields, ...each(field.gestureBits, bits) },
        doubles: each(field.gestureDoubles, delta),
      },
    ];
  };
  return withCursor([
    { type: "move", at, fields: { [field.sender]: sender } },
    ...wait(50),
    ...frame(phase.began, 0),
    ...Array.from({ length: frames }, () => [
      ...frame(phase.changed, step),
      ...wait(durationMs / frames),
    ]).flat(),
    ...frame(phase.ended, 0),
  ]);
}
