import type { FrameStore } from "../journal/frames.js";
import type { Picture } from "./targets/target.js";

/** Calls can outrun encoding. Past this many waiting frames, new ones are left out. */
const LONGEST_BACKLOG = 100;

/** Keeps one picture of each screen, off the reply's path. */
export class FrameKeeper {
  private readonly framed = new Set<string>();
  private encoding: Promise<void> = Promise.resolve();
  private backlog = 0;

  constructor(
    private readonly store: FrameStore,
    private readonly onFrame: (screen: string, frame: string) => void,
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
      // The next sight of this screen tries again.
      .catch(() => void this.framed.delete(screen))
      .finally(() => (this.backlog -= 1));
  }

  finished(): Promise<void> {
    return this.encoding;
  }
}
