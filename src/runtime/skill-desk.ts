import { listedSkills, locateSkill } from "../effects/skills/catalogue.js";
import { isFile, readBytes } from "../effects/skills/files.js";
import { readSkill, type SkillFile } from "../effects/skills/read.js";
import { sha256, writeWhole } from "../journal/files.js";
import { InputError, messageOf } from "../model/errors.js";
import type { Size } from "../model/screen.js";
import { holdsSecret, soundsSecret } from "../model/secret.js";
import { isPress, type Step } from "../model/step.js";
import { clip, quote } from "../model/text.js";
import { compiledPathOf } from "../skills/compiled.js";
import { stepsOfMirroir } from "../skills/mirroir-compiled.js";
import { firstNeedingModel } from "../skills/needs-model.js";
import { fillOpenly, lookupIn, variablesOf } from "../skills/variables.js";
import { verbs } from "../skills/verbs.js";
import { textWithVariables } from "../journal/export/variables.js";
import type { NotedStep, SkillQuery } from "../tools/tool.js";
import type { Emission, Emitter } from "./plan/emit/index.js";
import type { Setup } from "./setup.js";

/** The version of mirroir's format whose scroll directions are the finger's, as record_step's are. */
const SAVED_FORMAT = 3;
const WITHHELD = "‹withheld›";
const needsModel = /^(remember|verify|summarize|scene|prose)$/;

/** A skill's text for a client: variables filled, but no secret, whether it is a variable or is written out. */
export function skillText(
  { text, steps, lines }: SkillFile,
  values: Record<string, string>,
  env: Setup["env"],
): string {
  const rows = text.trimEnd().split("\n");
  for (const [index, step] of steps.entries()) {
    const [before, row] = [steps.slice(0, index).findLast(isPress), (lines[index] ?? 0) - 1];
    const followsSecretField = before && "text" in before.aim && soundsSecret(before.aim.text);
    if (
      step.type === "type" &&
      followsSecretField &&
      !/^\$\{\w+\}$/.test(JSON.stringify(step.text).slice(1, -1))
    )
      rows[row] = rows[row]?.replace(/(type\b:?\s*).*/i, `$1"${WITHHELD}"`) ?? "";
    else if (step.type === "type" && followsSecretField) rows[row] = rows[row]?.replaceAll("${", "\0") ?? "";
  }
  return fillOpenly(rows.join("\n"), lookupIn(values, env)).replaceAll("\0", "${");
}

/** Answers one client's questions about skills, and keeps the steps that it notes. */
export class SkillDesk {
  private readonly noted = new Map<number, NotedStep>();

  constructor(
    private readonly setup: Setup,
    private readonly session: { mask: (text: string) => string; target: () => string; size: () => Size },
  ) {}

  answer(query: SkillQuery, emit?: Emitter): string {
    switch (query.about) {
      case "skills": {
        const lines = listedSkills(this.setup.skills).map(
          ({ name, description, scope }) => `- ${name}: ${clip(description, 300)}  [${scope}]`,
        );
        return lines.join("\n") || "No skills found.";
      }
      case "skill": {
        const file = readSkill(locateSkill(query.name, this.setup.skills), true);
        return `${skillText(file, {}, this.setup.env)}\n\n${standing(file)}`;
      }
      case "note_step":
        return this.note(query.step);
      case "save_steps":
        return this.save(readSkill(locateSkill(query.name, this.setup.skills), false), emit);
    }
  }

  private note(written: NotedStep): string {
    const step = { ...written, type: written.type === "press_home" ? "home" : written.type };
    this.noted.set(step.step_index, step);
    const label = step.type === "type" ? "…" : (step.label ?? "");
    const caution = verbs.includes(step.type)
      ? ""
      : `\n${quote(step.type)} is not a verb, so save_compiled will refuse it.`;
    return `Recorded step ${step.step_index}: ${step.type} '${label}' (${actionOf(step) ?? "AI-only"})${caution}`;
  }

  private save(file: SkillFile, emit: Emitter | undefined): string {
    if (this.noted.size === 0)
      throw new InputError("No steps are recorded. Call record_step for each step first.");
    const lookup = lookupIn({}, this.setup.env);
    const replacements = new Map(
      variablesOf(file.steps).flatMap(({ name }) => {
        const value = lookup(name);
        return value ? [[value, name] as const] : [];
      }),
    );
    const steps = Array.from({ length: Math.max(...this.noted.keys()) + 1 }, (_, index) => {
      const step = this.noted.get(index);
      if (!step)
        throw new InputError(
          `Step ${index} is not recorded. Record it, then save again; the others are kept.`,
        );
      const label = step.label?.includes("${")
        ? step.label
        : step.label && textWithVariables(step.label, replacements);
      if (label && holdsSecret(this.session.mask(label)))
        throw new InputError(
          `Step ${index} holds a secret. Record it again with a variable, such as \${PASSWORD}.`,
        );
      return { index, type: step.type, label, hints: hintsOf(step) };
    });
    const { w, h } = this.session.size();
    const compiled = {
      device: { orientation: h > w ? "portrait" : "landscape", windowHeight: h, windowWidth: w },
      source: { compiledAt: new Date().toISOString(), sha256: sha256(readBytes(file.path)) },
      steps,
      version: SAVED_FORMAT,
    };
    const path = compiledPathOf(file.path);
    const overwrites = isFile(path);
    try {
      stepsOfMirroir(compiled);
      writeWhole(path, `${JSON.stringify(compiled, null, 2)}\n`, 0o666);
    } catch (error) {
      throw new InputError(`Nothing was saved, and the recorded steps are kept: ${messageOf(error)}`);
    }
    const emitted = emit?.(this.emissionOf(file, stepsOfMirroir(compiled)));
    this.noted.clear();
    const count = (test: (action: string | undefined) => boolean) =>
      steps.filter(({ hints }) => test(hints?.compiledAction)).length;
    const [passthrough, unplayable] = [
      count((action) => action === "passthrough"),
      count((action) => !action),
    ];
    return [
      `Saved ${path}`,
      `Steps: ${steps.length} total, ${steps.length - passthrough - unplayable} compiled, ${passthrough} passthrough, ${unplayable} AI-only`,
      ...(overwrites ? ["Warning: it replaced the compiled file that was there."] : []),
      ...(emitted === undefined ? [] : [emitted]),
    ].join("\n");
  }

  private emissionOf({ name, app }: SkillFile, steps: Step[]): Emission {
    const launched = steps.find((step) => step.type === "launch")?.name;
    const flows = [{ name, recorded: steps.map((step) => ({ step })) }];
    return { app: launched ?? app ?? name, target: this.session.target(), flows };
  }
}

function standing({ staleness, steps }: SkillFile): string {
  if (staleness !== undefined)
    return staleness === "" ? "[Compiled: fresh]" : `[Compiled: stale — ${staleness}]`;
  return firstNeedingModel(steps)
    ? "[Not compiled — follow it yourself, call record_step after each step, then save_compiled]"
    : "[Not compiled — run_skill plays it as it is; record_step is not needed]";
}

function actionOf({ type, tap_x }: NotedStep): string | undefined {
  if (needsModel.test(type)) return undefined;
  if (type === "tap" && tap_x !== undefined) return "tap";
  if (type.startsWith("assert_")) return "assertion";
  return type === "wait_for" ? "sleep" : type === "scroll_to" ? "scroll_sequence" : "passthrough";
}

function hintsOf(step: NotedStep) {
  const compiledAction = actionOf(step);
  if (compiledAction === undefined) return undefined;
  const { confidence, match_strategy, elapsed_ms, scroll_count, scroll_direction, tap_x, tap_y } = step;
  return {
    ...{ compiledAction, confidence, matchStrategy: match_strategy, observedDelayMs: elapsed_ms },
    ...{ scrollCount: scroll_count, scrollDirection: scroll_direction, tapX: tap_x, tapY: tap_y },
  };
}
