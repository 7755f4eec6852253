// Prunes on a thread of its own, since finding what maps need means reading journals.
import { parentPort, workerData } from "node:worker_threads";
import { prunedText, pruneFrames, type PruneOptions } from "./index.js";

const { root, options } = workerData as { root: string; options: PruneOptions };
const pruned = await pruneFrames(root, options);
parentPort?.postMessage(pruned.needed && prunedText(pruned));
