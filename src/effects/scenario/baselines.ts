import type { Readings } from "../../model/drift.js";
import type { Staging, TaskOf } from "../../model/task.js";
import { isFile } from "../skills/files.js";
import type { StageOrder } from "./order.js";
import { TourFile, touredSteps } from "./tour-file.js";

/** All that one scenario is held against: its entry in the harness, its judges' own files, and its phone's screens. */
export class Baselines {
  private readonly toured: Staging["toured"];
  private readonly tourFile?: TourFile;

  /** `phone` is the type of the target of its ios block. */
  constructor(
    private readonly order: StageOrder,
    phone: string | undefined,
  ) {
    this.toured = touredSteps(order.scenario);
    if (phone !== undefined && Object.keys(this.toured).length > 0)
      this.tourFile = new TourFile(order.screensBeside, order.text, phone);
  }

  read(): Pick<Staging, "toured" | "baseline" | "tour"> {
    const tour = this.order.accepting ? undefined : this.tourFile?.read();
    return { toured: this.toured, baseline: this.readings(), tour };
  }

  /** Returns the files that it wrote. */
  async keep({ readings, tour }: TaskOf<"keep">): Promise<string[]> {
    const { harness, subject, accepting, scenario, thresholds, files, vault } = this.order;
    const texts = this.judgesFiles().flatMap(([path, file]) => {
      const text = readings.responses[path];
      return text !== undefined && (accepting || !isFile(files.pathOf(file)))
        ? [files.write(file, text)]
        : [];
    });
    // Screens that no threshold could judge would only fail the next run.
    const isWanted = accepting
      ? thresholds.fingerprint_similarity !== undefined || this.tourFile?.exists
      : thresholds.fingerprint_similarity !== undefined && !this.tourFile?.exists;
    const screens =
      tour && isWanted
        ? this.tourFile?.write(tour, scenario, this.toured, (text) => vault.mask(text))
        : undefined;
    return [
      ...(await harness.keep(subject, readings, accepting)),
      ...texts,
      ...(screens === undefined ? [] : [screens]),
    ];
  }

  private readings(): Readings {
    const { harness, subject, files, vault } = this.order;
    const { responses, ...numbers } = harness.baselineOf(subject);
    for (const [path, file] of this.judgesFiles()) {
      const text = files.read(file);
      if (text !== undefined) responses[path] = text;
    }
    const masked = Object.entries(responses).map(([path, text]) => [path, vault.mask(text)] as const);
    return { ...numbers, responses: Object.fromEntries(masked) };
  }

  /** The judge steps that keep their text in a file of their own, by their paths. */
  private judgesFiles(): [path: string, file: string][] {
    const { steps, origins } = this.order.scenario;
    return steps.flatMap((step, index) =>
      step.type === "judge" && step.baselineFile !== undefined
        ? [[origins[index]?.path ?? "", step.baselineFile]]
        : [],
    );
  }
}
