import { parentPort, Worker } from "node:worker_threads";
import { messageOf, Refusal } from "../../model/errors.js";
import { oneAtATime } from "../calls.js";
import { kernel32, usePhysicalPixels } from "./api.js";

type Work = Record<string, (...args: never[]) => unknown>;
type Answer = { value: unknown } | { failure: string; refused: boolean };

const EXIT_GRACE_MS = 1000;

/** Does the calls of Windows that may wait on another app, one at a time. It starts on first use. */
export class Thread<Calls extends Work> {
  private worker?: Worker;
  private readonly inOrder = oneAtATime();

  /** `script` calls `serve`. */
  constructor(
    private readonly script: URL,
    private readonly patienceMs: number,
  ) {}

  call<Name extends keyof Calls>(name: Name, ...args: Parameters<Calls[Name]>) {
    return this.inOrder(() => this.ask({ name, args })) as Promise<ReturnType<Calls[Name]>>;
  }

  /** `last` is called first, if the thread has started. */
  async close(last?: keyof Calls): Promise<void> {
    await this.inOrder(() => Promise.resolve());
    if (this.worker && last) await this.ask({ name: last, args: [] }).catch(() => {});
    const { worker } = this;
    this.worker = undefined;
    await worker?.terminate();
  }

  private async ask(request: object): Promise<unknown> {
    const worker = (this.worker ??= startWorker(this.script));
    const forget = keepExitPossible();
    let timer: NodeJS.Timeout | undefined;
    try {
      const answer = await new Promise<Answer>((resolve, reject) => {
        const late = "An app did not answer in time. Wait until it responds, or end it.";
        timer = setTimeout(() => reject(new Error(late)), this.patienceMs);
        worker.once("message", resolve).once("error", reject).unref();
        worker.postMessage(request);
      }).catch((error: unknown) => {
        // Nothing can stop a thread inside a call of the system, so the next call gets a new one.
        this.worker = undefined;
        void worker.terminate().then(keepExitPossible());
        worker.unref();
        throw error;
      });
      if ("value" in answer) return answer.value;
      throw answer.refused ? new Refusal(answer.failure) : new Error(answer.failure);
    } finally {
      clearTimeout(timer);
      forget();
      worker.removeAllListeners("error").on("error", () => {});
    }
  }
}

export function startWorker(script: URL, workerData?: unknown): Worker {
  return new Worker(script, { workerData, execArgv: [] });
}

/** Node waits for its threads as it exits, so a timer of the system ends the process if one is stuck. */
function keepExitPossible(): () => void {
  function endSoon(code: number): void {
    const exitProcess = kernel32.GetProcAddress(kernel32.GetModuleHandleW("kernel32.dll"), "ExitProcess");
    kernel32.CreateTimerQueueTimer(Buffer.alloc(8), 0, exitProcess, code, EXIT_GRACE_MS, 0, 0);
  }
  process.once("exit", endSoon);
  return () => void process.off("exit", endSoon);
}

/** The other end of a `Thread`. */
export function serve(work: Work): void {
  usePhysicalPixels();
  parentPort?.on("message", ({ name, args }: { name: string; args: never[] }) => {
    let answer: Answer;
    try {
      answer = { value: work[name]?.(...args) };
    } catch (error) {
      answer = { failure: messageOf(error), refused: error instanceof Refusal };
    }
    parentPort?.postMessage(answer);
  });
}
