import { FrameFailure, type FrameStore } from "../journal/frames.js";
import type { Picture } from "./targets/target.js";

/** Calls can outrun encoding. Past this many waiting frames, new ones are left out. */
const LONGEST_BACKLOG = 100;

/** Keeps one picture of each screen, off the reply's path. */
export class FrameKeeper {
  private readonly framed = new Set<string>();
  private encoding: Promise<void> = Promise.resolve();
  private backlog = 0;
  private hasWarned = false;

  constructor(
    private readonly store: FrameStore,
    private readonly onFrame: (screen: string, frame: string) => void,
    private readonly warn?: (text: string) => void,
  ) {}

  keep(screen: string, take: () => Promise<Picture | undefined>): void {
    if (this.framed.has(screen) || this.backlog >= LONGEST_BACKLOG) return;
    this.framed.add(screen);
    this.backlog += 1;
    const grab = take();
    this.encoding = this.encoding
      .then(async () => {
        const picture = await grab;
        if (!picture) throw new Error("There is no frame.");
        this.onFrame(screen, this.store.put(await picture.encode()));
      })
      .catch((error: unknown) => {
        // The next sight of this screen tries again.
        this.framed.delete(screen);
        if (!(error instanceof FrameFailure) || this.hasWarned) return;
        this.hasWarned = true;
        this.warn?.(`${error.message} The run goes on without frames.`);
      })
      .finally(() => (this.backlog -= 1));
  }

  finished(): Promise<void> {
    return this.encoding;
  }
}
