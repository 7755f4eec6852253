import { z } from "zod";
import { sha256 } from "../../journal/files.js";
import { stepLabel } from "../../model/describe.js";
import { fingerprintSchema, type Fingerprint, type Tour } from "../../model/drift.js";
import { InputError } from "../../model/errors.js";
import { firstIssue } from "../../model/issues.js";
import { isObject, tryJson } from "../../model/json.js";
import type { Scenario } from "../../model/scenario.js";
import { isChore } from "../../model/step.js";
import type { Staging } from "../../model/task.js";
import { compiledPathOf } from "../../skills/compiled.js";
import { NEWEST_MIRROIR_FORMAT } from "../../skills/mirroir-compiled.js";
import { isFile } from "../skills/files.js";
import { keepFile, keptText } from "./kept-files.js";

const fileSchema = z.object({
  version: z.int().max(NEWEST_MIRROIR_FORMAT),
  source: z.object({ sha256: z.string() }),
  device: z.object({ windowWidth: z.number(), windowHeight: z.number() }),
  steps: z.array(
    z.object({
      index: z.int(),
      hints: z.object({ arrivalFingerprint: fingerprintSchema.nullish() }).nullish(),
    }),
  ),
});

/** These lead to a home screen, which is the user's own. */
const UNCOMPARED = /^(target|reset_app|home|remember)$/;

/** The steps whose screens are compared, each with its place in the phone's block. A scene's screens never repeat. */
export function touredSteps({ steps, origins, blocks }: Scenario): Staging["toured"] {
  const first = blocks.find(({ surface }) => surface === "ios");
  if (!first || steps.some(({ type }) => type === "scene")) return {};
  const toured = steps.flatMap((step, index) => {
    const { path = "", verb = "" } = origins[index] ?? {};
    const isOnPhone = blocks.findLast(({ at }) => at <= index)?.surface === "ios" && !isChore(step);
    const counts =
      isOnPhone && /^\d+$/.test(path) && !UNCOMPARED.test(verb) && origins[index + 1]?.path !== path;
    return counts ? [[index, Number(path) - Number(origins[first.at]?.path)] as const] : [];
  });
  return Object.fromEntries(toured);
}

/** The screens of a scenario's phone block, in the compiled file that mirroir keeps them in. */
export class TourFile {
  private readonly path: string;

  /** A twin's screens are no measure for the phone's, so the second kind of device gets a file of its own. */
  constructor(
    scenarioPath: string,
    private readonly text: string,
    private readonly device: string,
  ) {
    const usual = compiledPathOf(scenarioPath);
    const own = usual.replace(/\.compiled\.json$/, `.${device}$&`);
    const json = tryJson(keptText(usual) ?? "");
    const recordedOn =
      isObject(json) && isObject(json.device)
        ? "reprise" in json
          ? ""
          : (json.device.kind ?? "iphone")
        : device;
    this.path = recordedOn === device && !isFile(own) ? usual : own;
  }

  get exists(): boolean {
    return isFile(this.path);
  }

  read(): Staging["tour"] {
    const text = keptText(this.path);
    if (text === undefined) return undefined;
    const parsed = fileSchema.safeParse(tryJson(text));
    if (!parsed.success)
      throw new InputError(
        `${this.path} cannot be read (${firstIssue(parsed.error)}). Restore it, or record it again with \`reprise run accept\`.`,
      );
    const { source, device, steps } = parsed.data;
    const screens = steps.flatMap(({ index, hints }) =>
      hints?.arrivalFingerprint ? [[index, { ...hints.arrivalFingerprint, hash: undefined }] as const] : [],
    );
    return {
      size: { w: device.windowWidth, h: device.windowHeight },
      screens: Object.fromEntries(screens),
      isStale: ![this.text, this.text.replaceAll("\n", "\r\n")].some(
        (saved) => sha256(saved) === source.sha256,
      ),
    };
  }

  write(
    { size, screens }: Tour,
    { steps, origins }: Scenario,
    toured: Staging["toured"],
    mask: (text: string) => string,
  ): string {
    const recorded = Object.entries(toured).flatMap(([at, index]) => {
      const [step, screen] = [steps[Number(at)], screens[index]];
      if (!step || !screen) return [];
      const label = step.type === "type" ? undefined : mask(stepLabel({ step }));
      return [
        {
          index,
          type: origins[Number(at)]?.verb,
          label,
          hints: { compiledAction: "passthrough", arrivalFingerprint: hashed(screen) },
        },
      ];
    });
    const file = {
      version: NEWEST_MIRROIR_FORMAT,
      source: { sha256: sha256(this.text), compiledAt: new Date().toISOString() },
      device: {
        windowWidth: size.w,
        windowHeight: size.h,
        orientation: size.w > size.h ? "landscape" : "portrait",
        kind: this.device,
      },
      steps: recorded,
    };
    return keepFile(this.path, `${JSON.stringify(file, null, 2)}\n`);
  }
}

function hashed(screen: Fingerprint): Fingerprint {
  return { ...screen, hash: sha256([...screen.structuralTexts, `icons:${screen.iconCount}`].join("|")) };
}
