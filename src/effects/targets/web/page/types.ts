import type { Box, Point, Role, ScreenElement, Side, Size } from "../../../../model/screen.js";
import type { Part } from "../../../../model/snapshot.js";

/** An element of one document. `by` is set when it is covered. */
export type Item = ScreenElement & { by?: string };

/** Where a frame's document lies within the document that holds it. */
export interface FrameSlot {
  id: number;
  origin: Point;
  scale: number;
  /** The part of the frame that is in view, in the frame's own coordinates. */
  view: Box;
}

export interface Scroller {
  id: number;
  box: Box;
  more: Side[];
}

/** What one document shows, without the content of its frames. */
export interface Reading {
  url: string;
  title: string;
  size: Size;
  items: Item[];
  frames: FrameSlot[];
  scrollers: Scroller[];
  dialog?: string;
  busy?: string;
  /** Reading found shadow trees that settling has not looked into. */
  unsettled: boolean;
  /** How many elements may hide a closed shadow tree, which only the debugger can open. */
  suspects: number;
}

/** Some of a document's elements, for the inspector. */
export interface Slice extends Pick<Reading, "url" | "suspects"> {
  parts: Part[];
  /** `part` is the index of the frame's element among all the document's parts. */
  frames: (Omit<FrameSlot, "view"> & { part: number })[];
  done: boolean;
}

export type Focus = { kind: "none" | "text" | "password" } | { kind: "frame"; id: number };

/** The events by which the isolated world and the page's own world talk. */
export interface Signals {
  begin: string;
  ask: string;
  answer: string;
  clickable: string;
  closedHost: string;
  found: string;
}

/** Something that the walk met, before it is named and hit-tested. */
export interface Found {
  node: Element;
  role: Role;
  /** Its parts that are in view, one for each line. */
  rects: Box[];
  /** Absent for a control that has yet to be named. */
  text?: string;
  /** The element whose name and state it has, when that is not `node`. */
  source?: Element;
}

export interface Placed {
  node: Element;
  box: Box;
}

export interface Survey {
  found: Found[];
  frames: Placed[];
  scrollers: Placed[];
  dialogs: Element[];
}
