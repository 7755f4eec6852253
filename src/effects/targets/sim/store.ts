import { readFileSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { makePrivateFolder, renameOver } from "../../../journal/files.js";
import { codeOf, InputError, messageOf } from "../../../model/errors.js";
import { freshState, maskState, phoneStateSchema, type PhoneState } from "./state.js";

/** Keeps the phone's state in a file. A state is never changed in place once it is here. */
export class StateStore {
  private state = freshState();
  /** The file as this process last read or wrote it. */
  private onDisk = "";

  constructor(
    private readonly file: string,
    private readonly shared: boolean,
    private readonly mask: (text: string) => string,
  ) {
    this.reload();
  }

  read(): PhoneState {
    if (this.shared) this.reload();
    return this.state;
  }

  write(state: PhoneState): void {
    const text = JSON.stringify(maskState(state, this.mask));
    if (text !== this.onDisk) {
      const draft = `${this.file}.${process.pid}.tmp`;
      try {
        if (this.onDisk === "") makePrivateFolder(dirname(this.file));
        writeFileSync(draft, text, { mode: 0o600 });
        renameOver(draft, this.file);
      } catch (error) {
        const advice = "Check that its folder can be written to and has room.";
        throw new Error(`Cannot save the phone to ${this.file}: ${messageOf(error)}. ${advice}`, {
          cause: error,
        });
      }
      this.onDisk = text;
    }
    this.state = state;
  }

  /** Text can turn out to be a secret after it was saved. */
  maskAgain(): void {
    const state = this.read();
    if (this.onDisk !== "") this.write(state);
  }

  /** Compares contents, because two writes can share a time stamp. */
  private reload(): void {
    const text = this.readFile();
    if (text === this.onDisk) return;
    try {
      this.state = text.trim() === "" ? freshState() : phoneStateSchema.parse(JSON.parse(text));
    } catch {
      throw new InputError(
        `${this.file} is not a saved phone. Delete it to start afresh, or name another file.`,
      );
    }
    this.onDisk = text;
  }

  private readFile(): string {
    try {
      return readFileSync(this.file, "utf8");
    } catch (error) {
      if (codeOf(error) === "ENOENT") return "";
      throw new InputError(
        `Cannot read the saved phone ${this.file}: ${messageOf(error)}. Name another file.`,
      );
    }
  }
}
