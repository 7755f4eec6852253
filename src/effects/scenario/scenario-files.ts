import { isAbsolute, join, relative, resolve, sep } from "node:path";
import { Refusal } from "../../model/errors.js";
import { isFile } from "../skills/files.js";
import { keepFile, keptText } from "./kept-files.js";

/** A text is journaled, sent to a model and compared letter by letter. */
const LONGEST_TEXT = 200_000;

/** An archetype's folder is checksummed and may be another project's too, so what is written there goes to `copy`. */
export interface Overlay {
  folder: string;
  copy: string;
}

/** The files that a scenario's steps name. */
export class ScenarioFiles {
  constructor(
    private readonly cwd: string,
    private readonly overlay?: Overlay,
  ) {}

  /** Returns the path that it went to. */
  write(file: string, text: string): string {
    return keepFile(this.ownPathOf(file), text);
  }

  /** Where it is read from. */
  pathOf(file: string): string {
    const own = this.ownPathOf(file);
    return isFile(own) ? own : resolve(this.cwd, file);
  }

  read(file: string): string | undefined {
    const path = this.pathOf(file);
    const text = keptText(path);
    return text && withinLimit(text, path);
  }

  private ownPathOf(file: string): string {
    const path = resolve(this.cwd, file);
    if (!this.overlay) return path;
    const way = relative(this.overlay.folder, path);
    return way.split(sep)[0] === ".." || isAbsolute(way) ? path : join(this.overlay.copy, way);
  }
}

export function withinLimit(text: string, what: string): string {
  if (text.length <= LONGEST_TEXT) return text;
  throw new Refusal(
    `${what} has ${text.length} characters, and a text may have ${LONGEST_TEXT}. Choose a part of it.`,
  );
}
