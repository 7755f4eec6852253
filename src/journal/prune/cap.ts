import { once } from "node:events";
import { messageOf } from "../../model/errors.js";
import { bytesOf, framesUnder, sizeText } from "./stock.js";
import { Tally } from "./tally.js";

/** Pruning frees this share of the cap, so that it is seldom due. */
const SLACK = 0.1;
/** A run looks at the tally with its first frame, and again whenever it has added this share of the cap. */
const LOOK_EVERY = 0.01;

/** Keeps the frames of all runs under a cap. Nothing that it does holds up a call. */
export class FrameCap {
  private readonly tally: Tally;
  private work: Promise<void> = Promise.resolve();
  private unseenBytes = Infinity;

  /** A cap of 0 is none. The tally is kept all the same, for when there is one. */
  constructor(
    private readonly root: string,
    private readonly capBytes: number,
    private readonly notify: (text: string) => void,
  ) {
    this.tally = new Tally(root);
  }

  /** A frame of this size has been stored. */
  count(bytes: number): void {
    this.work = this.work
      .then(() => this.add(bytes))
      .catch((error: unknown) => this.notify(`Old frames could not be pruned: ${messageOf(error)}`));
  }

  finished(): Promise<void> {
    return this.work;
  }

  private async add(bytes: number): Promise<void> {
    const { root, capBytes, tally } = this;
    await tally.add(bytes);
    this.unseenBytes += bytes;
    if (capBytes === 0 || this.unseenBytes < capBytes * LOOK_EVERY) return;
    this.unseenBytes = 0;
    let tallied = await tally.read();
    if (!tallied) tally.set((tallied = { needed: 0, spare: bytesOf(await framesUnder(root)) }));
    if (tallied.needed + tallied.spare > capBytes && tallied.spare >= capBytes * SLACK) await this.prune();
  }

  private async prune(): Promise<void> {
    const { root, capBytes } = this;
    const { Worker } = await import("node:worker_threads");
    const workerData = { root, options: { capBytes, keepBytes: Math.floor(capBytes * (1 - SLACK)) } };
    const worker = new Worker(new URL("./worker.js", import.meta.url), { workerData, execArgv: [] });
    const [text] = (await once(worker, "message")) as [string | undefined];
    if (text) this.notify(`Frames passed their cap of ${sizeText(capBytes)} (maxFramesMegabytes). ${text}`);
  }
}
