import type { Allowance, Surface } from "../../model/chore.js";
import { InputError } from "../../model/errors.js";
import { isObject } from "../../model/json.js";
import { DEEPEST_BLOCK } from "../../model/limits.js";
import { SESSION, type Block, type Boot, type Browser, type Origin } from "../../model/scenario.js";
import type { Step } from "../../model/step.js";
import { conditionOn } from "../blocks.js";
import { readVerb, THE_PHONE } from "../verbs.js";
import type { Path, Read } from "./document.js";
import { bootSteps, runnerSteps, type Cast } from "./runner-steps.js";
import {
  isRunnerVerb,
  isSurfaceVerb,
  type ConditionValue,
  type TargetValue,
  type Written,
} from "./schema.js";
import { notOnPage, surfaceSteps, type Setting } from "./surface-steps.js";

/** Turns written steps into the flat list that playback plays, and gathers all that is wrong with them. */
export class Script {
  readonly steps: Step[] = [];
  readonly origins: Origin[] = [];
  readonly blocks: Block[] = [];
  readonly browsers = new Set<Browser>();
  readonly faults: string[] = [];
  readonly allowance: Allowance = { pageErrors: [], responses: [], consoleErrors: "all" };
  private readonly cast: Cast;
  /** Absent outside a block with a screen. */
  private setting?: Setting;

  constructor(
    private readonly places: Pick<Read<unknown>, "lineOf" | "placeOf">,
    boot: Boot | undefined,
  ) {
    this.cast = { boot, processes: new Set(), surfaces: new Set() };
    for (const step of boot?.once ? bootSteps(SESSION, boot) : [])
      this.add(step, { path: "boot", line: 1, verb: step.type });
  }

  read(written: Written[], within: Path = ["steps"], depth = 0): void {
    for (const [index, { verb, value }] of written.entries()) {
      const path = [...within, index];
      const origin = { path: originPath(path), line: this.places.lineOf(path), verb };
      try {
        if (verb === "condition") this.readCondition(value as ConditionValue, [...path, verb], origin, depth);
        else for (const step of this.stepsOf(verb, value, depth)) this.add(step, origin);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        this.faults.push(`${this.places.placeOf([...path, verb])}: ${error.message}`);
      }
    }
  }

  private add(step: Step, origin: Origin): void {
    this.steps.push(step);
    this.origins.push(origin);
  }

  /** The schema has given each verb a value of its own kind. */
  private stepsOf(verb: string, value: unknown, depth: number): Step[] {
    if (verb === "remember") return [{ type: "mark", label: (value as { note: string }).note }];
    if (isRunnerVerb(verb)) return runnerSteps(verb, value as never, this.cast);
    if (verb === "target") {
      if (depth > 0)
        throw new InputError("A block cannot begin inside a condition. Move the target before it.");
      return this.openBlock(value as TargetValue);
    }
    const setting = this.screen();
    if (isSurfaceVerb(verb)) return surfaceSteps(verb, value as never, setting);
    if (setting.isWeb) throw notOnPage(verb);
    return [readVerb(verb, isObject(value) && Object.keys(value).length === 0 ? undefined : value)];
  }

  private screen(): Setting {
    if (this.setting) return this.setting;
    // One message is enough for all the steps that follow.
    this.setting = { isWeb: false };
    throw new InputError(
      "It needs a screen. Put a target before it, such as `target: { kind: web, url: … }` or `target: { kind: ios }`.",
    );
  }

  private readCondition(value: ConditionValue, path: Path, origin: Origin, depth: number): void {
    if (depth >= DEEPEST_BLOCK) throw new InputError(`Conditions nest ${DEEPEST_BLOCK} deep at most.`);
    const setting = this.screen();
    const { touched } = setting;
    const test = conditionOn(value.if_visible ?? value.if_not_visible ?? "", !value.if_visible);
    if (setting.isWeb) test.seek = { selector: true };
    this.add(test, origin);
    const branch = (name: "then" | "else") => {
      const from = this.steps.length;
      setting.touched = touched;
      this.read(value[name] ?? [], [...path, name], depth + 1);
      return { size: this.steps.length - from, isSame: setting.touched === touched };
    };
    const [ifs, elses] = [branch("then"), branch("else")];
    Object.assign(test, { ifSteps: ifs.size, elseSteps: elses.size });
    setting.touched = ifs.isSame && elses.isSame ? touched : undefined;
  }

  private openBlock({ kind, browsers, url, app, allow }: TargetValue): Step[] {
    const isWeb = kind === "web";
    this.setting = kind === "process" || kind === "http" ? undefined : { isWeb };
    if (kind !== "process" && kind !== "http") this.cast.surfaces.add(kind);
    if (!isWeb && (browsers ?? allow)) throw new InputError("Only a web target takes browsers and allow.");
    if (kind === "http") this.cast.base = url;
    if (kind === "process" && url !== undefined) throw new InputError("A process target takes no url.");
    if (kind === "process" || kind === "http") return [];
    if (kind === "macos" && app === undefined)
      throw new InputError("It needs `app`: a part of the window's title or of its app's name.");
    if (browsers?.length === 0)
      throw new InputError("Its list of browsers is empty. Name one, or remove the key.");
    for (const name of browsers ?? []) this.browsers.add(name === "chrome" ? "chromium" : name);
    this.allow(allow);
    this.blocks.push({ surface: kind, at: this.steps.length, app, url });
    const opening = url === undefined ? [] : surfaceSteps("open_url", { url }, { isWeb });
    return [{ type: "target", name: targetName(kind, app) }, ...opening];
  }

  private allow({ page_errors = [], responses = [], console_errors }: TargetValue["allow"] = {}): void {
    const { allowance } = this;
    allowance.pageErrors.push(...page_errors);
    allowance.responses.push(...responses);
    if (console_errors)
      allowance.consoleErrors = [
        ...(allowance.consoleErrors === "all" ? [] : allowance.consoleErrors),
        ...console_errors,
      ];
  }
}

function targetName(surface: Surface, app: string | undefined): string {
  return surface === "web" ? "web" : surface === "ios" ? THE_PHONE : `window:${app}`;
}

/** steps.4.condition.then.0 is 4.then.0, so that a step at the top goes by its number. */
export function originPath(path: Path): string {
  return path
    .slice(1)
    .filter((part) => part !== "condition")
    .join(".");
}
