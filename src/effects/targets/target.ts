import type { CursorMode, PlainAction } from "../../model/action.js";
import type { PageFault } from "../../model/chore.js";
import type { Desk } from "../../model/desk.js";
import type { Echo } from "../../model/effect.js";
import type { Located, Query } from "../../model/match.js";
import type { Box, Point, Screen, Size, Source, WhichWindow } from "../../model/screen.js";
import type { TargetNatives } from "../natives.js";
import type { Hierarchy } from "../../model/snapshot.js";

/**
 * The port that every device stands behind. The gateway calls `observe` and `act` one at a time.
 * `status` and `close` may come at any moment, and `capture` may overlap an `observe`.
 *
 * A method ends soon after its signal aborts. It throws `Refusal` when it touched nothing, and
 * every message it throws says what to do next. A target starts its device on first use.
 */
export interface Target {
  /** Set where other processes can reach the same device. The gateway locks it by this name. */
  readonly device?: string;

  /** Set where pixels are all that it has. Any other target can be read by OCR from its pictures. */
  readonly opaque?: boolean;

  /** Set where it chooses between a tree and OCR by itself, as `observe` is told. */
  readonly readsEither?: boolean;

  /** Its machine and windows, where it is a computer's. It touches nothing. */
  readonly desk?: () => Promise<Desk>;

  /** When, by `performance.now`, the last screen that it read first showed, where reading takes long. */
  readonly shownAt?: number;

  /** Brings `status` up to date, where the device can change by itself. It touches nothing. */
  refresh?(): Promise<void>;

  /** Starts a QuickTime video and returns what ends it. Undefined where the system makes none. */
  film?(path: string): Promise<(() => Promise<void>) | undefined>;

  /** Keeps a browser within bounds, until it is called with none. It never throws. */
  confine?(bounds: Bounds | undefined): Promise<void>;

  /** All its views with their nesting, for the inspector. Undefined where its screen is all that it knows. */
  hierarchy?(signal: AbortSignal): Promise<Hierarchy | undefined>;

  /** Reads a page as `observe` does, with what each query matches in it. */
  locate?(
    queries: Query[],
    patience: Patience,
    signal: AbortSignal,
  ): Promise<{ screen: Screen; located: Located }>;

  /** All of a page, also what is scrolled out of view. */
  captureWhole?(signal: AbortSignal): Promise<WholePicture>;

  /** The text of the one element of a page that a selector matches, once it is there. Otherwise a `Refusal`. */
  textOf?(selector: string, waitMs: number, signal: AbortSignal): Promise<string>;

  /** What has gone wrong on its pages since it started. */
  pageFaults?(signal: AbortSignal): Promise<PageFault[]>;

  /** Starts its device in the background. It never throws: a failure shows at first use. */
  warm?(): void;

  /** If one of these apps is here only as a twin, says of what and of when. */
  twinAmong?(apps: string[]): string | undefined;

  /** Answers at once from what is already known, and starts nothing. */
  status(): TargetStatus;

  /** Looks for what would stop the target from working, without disturbing a device in use. */
  checkHealth(signal: AbortSignal): Promise<HealthCheck[]>;

  /**
   * Reads the screen once it is at rest, or as it is after `settleMs`, with `busy` saying why.
   * With 0 it reads at once. A screen that cannot be read throws; it never comes back empty.
   */
  observe(settleMs: number, signal: AbortSignal, reading?: Reading): Promise<Screen>;

  /** Returns once the input is delivered. Waiting for its consequences is the next `observe`'s job. */
  act(action: PlainAction, signal: AbortSignal, cursor?: CursorMode, field?: FieldKind): Promise<ActReport>;

  /**
   * Grabs what is on the screen now. The next action waits for the grab, so slow work belongs
   * in the picture's `encode`.
   */
  capture(signal: AbortSignal): Promise<Picture>;

  /** Lets go of held keys and touches, and ends every process that the target started. */
  close(): Promise<void>;
}

export interface Reading {
  source?: Exclude<Source, "vision">;
  window?: WhichWindow;
}

export interface Patience {
  settleMs: number;
  /** How long a server or a page may stay silent. */
  patienceMs: number;
}

export interface WholePicture {
  png: Buffer;
  pixels: Size;
  /** In points. */
  size: Size;
}

export interface Bounds {
  origin: string;
  /** What may be posted: a sign-in; what a page fetches that way after a link; or only a GraphQL query. */
  posts: "all" | "fetches" | "queries";
}

export interface TargetStatus {
  /** `idle`: not started yet. In the states after `connected`, `detail` says how to get it back. */
  state: "idle" | "connected" | "paused" | "windowless" | "lost";
  size: Size;
  /** Where its window lies on the desktop. */
  at?: Point;
  detail?: string;
  actions: readonly PlainAction["kind"][];
}

export interface HealthCheck {
  name: string;
  level: "ok" | "warn" | "fail";
  detail: string;
}

/** What is known of the field that has the keys. */
export type FieldKind = "secret" | "plain";

export interface ActReport {
  /** The worst that pixels showed of any line that was typed. */
  echo?: Echo;
  /** Some of the typed text or the pressed key went into a password field. */
  secure?: boolean;
  /** Nothing was touched: here this action is an errand of taps and keys, which the machines carry out. */
  byHand?: boolean;
  /** Where the wheel was turned. */
  at?: Point;
}

export interface Picture {
  /** The window that it shows, in points. It may have more pixels than that. */
  size: Size;
  /** Of a desktop: the display that the window in front is on. */
  display?: Box;
  encode(): Promise<{ bytes: Buffer; format: "png" | "jpeg" }>;
}

/** What the gateway lends to a target. */
export interface TargetHost {
  /** The run's private folder, for state that must outlive the process. */
  folder: string;
  /** Hides known secrets. All text that a target writes to disk goes through it. */
  mask(text: string): string;
  /** Throws `Refusal` if the user has blocked this app or host. Call it before opening one. */
  checkApp(name: string): void;
  /** Why the user's rules would refuse a tap, if they would. */
  refusalOfTap(): string | undefined;
  natives: TargetNatives;
}

export interface SimSpec {
  type: "sim";
  /** An APP.md, or a folder searched for them. Absent: the apps that ship with reprise. */
  apps?: string;
  /** A file that keeps the phone's state between processes, which then share one device. */
  state?: string;
}

export interface WebSpec {
  type: "web";
  url?: string;
  /** The debugging address of a browser that is already running, which is then a shared device. */
  cdp?: string;
  /** Absent: Chromium. */
  engine?: "chromium" | "firefox" | "webkit";
  /** That engine's program. Absent: the first that is found. */
  browserPath?: string;
  /** Absent: headless where there is no display. */
  headless?: boolean;
  size: Size;
  /** Pixels per point. */
  scale: number;
}

/** How long keys and buttons are held and how far apart they come, in milliseconds. */
export interface InputTiming {
  clickHold: number;
  doubleTapHold: number;
  doubleTapGap: number;
  dragHold: number;
  keystroke: number;
  deadKey: number;
  pasteSync: number;
  pasteCommit: number;
  focusSettle: number;
  resume: number;
  framePoll: number;
}

/** How to reach the daemon of another machine. */
export interface SshRoute {
  alias: string;
  /** In place of ~/.ssh/config. */
  config?: string;
  /** The daemon's port on that machine. */
  port: number;
  /** The daemon's folder on that machine, where that is not the usual one. */
  folder?: string;
  /** Absent: it is read from that folder. */
  token?: string;
  /** A port here that may be the end of a tunnel of the user's own. */
  localPort?: number;
}

export interface OnDesktop {
  /** Absent for this machine's. */
  ssh?: SshRoute;
}

export interface IphoneSpec extends OnDesktop {
  type: "iphone";
  appId: string;
  /** The phone's hardware keyboard layout. Empty for US. */
  layout: string;
  timing: InputTiming;
}

/** Each part that is given must fit. `name` is a part of the title or of the app's name. */
export interface WindowSpec extends OnDesktop {
  type: "window";
  name?: string;
  appId?: string;
  app?: string;
  title?: string;
  timing: InputTiming;
}

export interface DesktopSpec extends OnDesktop {
  type: "desktop";
  /** A wider main display is scaled down to this many points. */
  viewWidth: number;
  timing: InputTiming;
}

export interface ImageSpec {
  type: "image";
  path: string;
}

/** One that a user of the library has given. */
export interface CustomSpec {
  type: "custom";
  target: Target;
}

export type TargetSpec = SimSpec | WebSpec | IphoneSpec | WindowSpec | DesktopSpec | ImageSpec | CustomSpec;

/** What every target that can be touched does. */
export const basicActions = [
  "tap",
  "double_tap",
  "long_press",
  "type",
  "key",
  "swipe",
  "drag",
  "scroll",
  "touch",
  "hold_keys",
] as const;
