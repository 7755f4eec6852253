import { Refusal } from "../../model/errors.js";
import { soundsSecret } from "../../model/secret.js";
import { mapTexts, type Chore, type StepOf } from "../../model/step.js";
import type { Report, Task } from "../../model/task.js";
import { clip } from "../../model/text.js";
import { fillRemembered } from "../../skills/needs-model.js";
import type { Baselines } from "./baselines.js";
import type { Crew } from "./crew.js";
import { askJudge } from "./judge.js";
import { awaitLog, deniedLines } from "./logs.js";
import type { Backstage, StageOrder } from "./order.js";
import { sendRequest } from "./request.js";
import { withinLimit } from "./scenario-files.js";
import { choreTexts } from "./sealing.js";

const PAGE_WAIT_MS = 30_000;

/** Does what the machines ask for a loaded scenario. Its reports are yet to be masked. */
export class Tasks {
  private readonly captured: Record<string, string> = {};

  constructor(
    private readonly order: StageOrder,
    private readonly crew: Crew,
    private readonly baselines: Baselines,
    /** Those that a spawn is to open, and that were open before the first step. */
    private readonly takenPorts: number[],
  ) {}

  async carryOut(task: Task, { device, policy }: Backstage, signal: AbortSignal): Promise<Report> {
    const { crew, order } = this;
    switch (task.kind) {
      case "spawn": {
        const step = this.step(task, "spawn");
        return crew.spawn(step, this.takenPorts.includes(step.port ?? 0));
      }
      case "await_end":
        return this.awaitEnd(this.step(task, "spawn"), signal);
      case "stop":
        return crew.kill(this.step(task, "kill"), signal);
      case "await_port":
        return crew.awaitPort(this.step(task, "wait_port"), signal);
      case "await_log": {
        const step = this.step(task, "assert_log");
        const line = await awaitLog(...crew.find(step.id), step, step.timeoutSeconds * 1000, signal);
        return line === undefined ? { processes: [crew.facts(step.id)] } : { texts: [line] };
      }
      case "search_log": {
        const { id, deny, allow } = this.step(task, "assert_log_clean");
        return { texts: await deniedLines(...crew.find(id), deny, allow) };
      }
      case "request":
        return this.request(this.step(task, "http"), policy, signal);
      case "read":
        return { texts: this.read(this.step(task, "judge", "cross_surface")) };
      case "write": {
        const { to = "" } = this.step(task, "cross_surface").captures[task.capture] ?? {};
        return { files: [order.files.write(to, task.text)] };
      }
      case "score": {
        const { profile, signal: expected } = this.step(task, "judge");
        return {
          scored: await askJudge(
            order.judgeOf(profile),
            { text: task.text, signal: expected && this.order.vault.mask(expected) },
            signal,
          ),
        };
      }
      case "page_text": {
        const step = this.step(task, "judge", "cross_surface");
        const selector =
          step.type === "judge"
            ? "selector" in step.source
              ? step.source.selector
              : ""
            : step.captures[task.capture ?? 0]?.selector;
        const page = device(task.target);
        const text = await page.alone(signal, async () =>
          page.target.textOf?.(selector ?? "", PAGE_WAIT_MS, signal),
        );
        if (text === undefined) throw notPage(task.target);
        return { texts: [withinLimit(text, "The element")] };
      }
      case "page_faults": {
        const page = device(task.target);
        const pageFaults = await page.alone(signal, async () => page.target.pageFaults?.(signal));
        if (!pageFaults) throw notPage(task.target);
        return { pageFaults };
      }
      case "watch":
        return crew.watch(signal);
      case "wind_up":
        return crew.windUp(this.kills(), task.patient, signal);
      case "keep":
        return { files: await this.baselines.keep(task) };
      case "log_drift":
        return { files: await order.harness.logDrift(order.subject, task.findings) };
    }
  }

  /** A step as it was written, with what processes have printed filled in. */
  private step<Type extends Chore["type"]>({ index }: { index: number }, ...types: Type[]): StepOf<Type> {
    const { steps, uses } = this.order.scenario;
    const step = steps[index];
    if (!step || !types.some((type) => type === step.type))
      throw new Refusal(`Step ${index} is no ${types.join(" or ")} step.`);
    const values = Object.fromEntries((uses[index] ?? []).map((name) => [name, this.captured[name] ?? ""]));
    const named = step.type === "http" ? step.headers : step.type === "spawn" ? step.env : undefined;
    const keys = new Set([...choreTexts, ...Object.keys(named ?? {})]);
    const literals = Object.fromEntries(
      Object.entries(values).map(([name, value]) => [name, value.replace(/[\\^$.*+?()[\]{}|# ]/g, "\\$&")]),
    );
    const matching = mapTexts(step, new Set(["pattern"]), (text) => fillRemembered(text, literals));
    return mapTexts(matching, keys, (text) => fillRemembered(text, values)) as StepOf<Type>;
  }

  kills(): StepOf<"kill">[] {
    return this.order.scenario.steps.flatMap(({ type }, index) =>
      type === "kill" ? [this.step({ index }, "kill")] : [],
    );
  }

  private async request(
    { timeoutSeconds, expectBody, ...request }: StepOf<"http">,
    policy: Backstage["policy"],
    signal: AbortSignal,
  ): Promise<Report> {
    const checkHost = (host: string) => policy.checkApp(host);
    const { status, body } = await sendRequest(
      { ...request, timeoutMs: timeoutSeconds * 1000, checkHost },
      signal,
    );
    const lacks = expectBody.filter((part) => !body.includes(part));
    // A body may hold a token that nothing names, so it is kept only to explain a failure.
    const isWrong = lacks.length > 0 || status !== (request.expectStatus ?? status);
    return {
      response: {
        status,
        lacks,
        excerpt: isWrong ? clip(this.order.vault.mask(body.slice(0, 4000)), 500) : "",
      },
    };
  }

  private async awaitEnd({ id, stdout }: StepOf<"spawn">, signal: AbortSignal): Promise<Report> {
    await this.crew.awaitEnd(id, signal);
    if (typeof stdout !== "object" || !("variable" in stdout)) return { processes: [this.crew.facts(id)] };
    const [processes, name] = this.crew.find(id);
    const value = (this.captured[stdout.variable] = withinLimit(processes.stdout(name).trim(), "Its output"));
    if (soundsSecret(stdout.variable)) this.order.vault.addSecret(value);
    return { processes: [this.crew.facts(id)], texts: [value] };
  }

  private read(step: StepOf<"judge" | "cross_surface">): string[] {
    if (step.type === "judge" && "text" in step.source)
      return [withinLimit(step.source.text, "The response_text")];
    const files =
      step.type === "cross_surface" ? step.files : "file" in step.source ? [step.source.file] : [];
    return files.map((file) => {
      const text = this.order.files.read(file);
      if (text === undefined)
        throw new Refusal(
          `There is no file ${this.order.files.pathOf(file)}. A path starts at the working folder, and \${MIRROIR_SAMPLE_DIR} is the sample's.`,
        );
      return text;
    });
  }
}

function notPage(target: string): Refusal {
  return new Refusal(
    `The target ${target} is not a browser. Take the name "web" out of targets.json, or give it the type web.`,
  );
}
