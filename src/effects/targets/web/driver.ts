import type { Button } from "../../../model/action.js";
import type { Point, Screen } from "../../../model/screen.js";
import type { Bounds } from "../target.js";
import type { Frame } from "./frame.js";
import type { KeyEvent } from "./keys.js";
import type { Loading } from "./loading.js";

export interface MouseInput extends Point {
  type: "mouseMoved" | "mousePressed" | "mouseReleased";
  /** The one that is down, or goes down or up. */
  button: Button | "none";
  clickCount: number;
  /** Those of the keys that are down. */
  modifiers?: number;
}

export interface Finger extends Point {
  id: number;
}

/** What a driver keeps up to date. */
export interface TabEvents {
  loading: Loading;
  onDocument(): void;
}

/**
 * What differs between browsers in working one tab: Chromium has its own protocol, and the others have
 * Playwright's API. Input arrives in the order in which it was sent, awaited or not.
 */
export interface Driver {
  readonly top: Frame;
  /** Until this, the page does not report that a document has arrived. */
  readonly listening: Promise<void>;
  /** Its mouse sets off the drag and drop of HTML. */
  readonly dropsByMouse: boolean;
  /** Absent where requests cannot be stopped before they are sent. */
  readonly fence?: {
    readonly stopped: Pick<Screen, "keptFrom" | "heldBack">;
    keepTo(bounds: Bounds | undefined): Promise<void>;
  };

  /** Ends once the document has begun to arrive. */
  navigate(url: string): Promise<{ isDownload?: boolean; errorText?: string }>;
  /** What goes back a page, if there is one to go back to. */
  wayBack(): Promise<(() => Promise<unknown>) | undefined>;
  stopLoading(): Promise<unknown>;
  /** The address that the browser's own error page stands for. */
  failedAddress(): Promise<string>;

  /** Its events are sent together, so the button cannot be left down. */
  click(at: Point): Promise<void>;
  mouse(input: MouseInput): Promise<unknown>;
  wheel(at: Point, by: { deltaX: number; deltaY: number }): Promise<unknown>;
  key(event: KeyEvent & { autoRepeat?: boolean }): Promise<unknown>;
  insertText(text: string): Promise<unknown>;
  /** With no fingers it ends. Absent where there are no touches. */
  touch?(type: "touchStart" | "touchMove" | "touchEnd", fingers: Finger[]): Promise<unknown>;

  jpeg(quality: number): Promise<Buffer>;
  setScale?(scale: number): void;
  forgetSite?(origin: string): Promise<unknown>;
  close(): Promise<void>;
}
