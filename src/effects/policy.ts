import type { Action, PlainAction } from "../model/action.js";
import type { EffectOf } from "../model/effect.js";
import { Refusal } from "../model/errors.js";
import type { Screen } from "../model/screen.js";
import { toolOfStep, type Step } from "../model/step.js";
import { fold, quote } from "../model/text.js";
import { isComposer, isDestructive } from "../screen/risk.js";
import { says } from "../screen/words.js";
import type { TargetSpec } from "./targets/target.js";

/** The user's rules as they stand now. Each call may read them anew. */
export interface Rules {
  /** Why a tool that changes things may not be used, if it may not. */
  refusalOf(tool: string): string | undefined;
  blockedApps(): { name: string; file: string }[];
  /** Labels that need confirming, beyond the built-in ones. */
  confirmElements(): string[];
  urlSchemes: string[];
}

const stepOfAction = {
  tap: "tap",
  type: "type",
  key: "press_key",
  swipe: "swipe",
  scroll: "scroll_to",
  launch: "launch",
  reset: "reset_app",
  open: "open_url",
  back: "back",
  home: "home",
} as const satisfies Record<Action["kind"], Step["type"]>;

/** These lead out of the app in front, so they are allowed inside a blocked one. */
const waysOut = new Set<Action["kind"]>(["launch", "reset", "open", "back", "home"]);

const CONFIRM = "To allow that, pass --confirm-destructive (in run_skill, confirm_destructive).";

/** Decides whether an effect may be performed. Each check throws `Refusal`. */
export class Policy {
  constructor(private readonly rules: Rules) {}

  refusalOfStep(type: Step["type"]): string | undefined {
    const tool = toolOfStep[type];
    return tool === undefined ? undefined : this.rules.refusalOf(tool);
  }

  checkStepType(type: Step["type"]): void {
    const refusal = this.refusalOfStep(type);
    if (refusal) throw new Refusal(refusal);
  }

  checkApp(app: string): void {
    this.refuseBlocked((blocked) => fold(app) === blocked || fold(app).endsWith(`.${blocked}`));
  }

  checkAction(
    effect: EffectOf<"act">,
    action: PlainAction,
    spec: TargetSpec,
    screen: Screen | undefined,
  ): void {
    this.checkStepType(stepOfAction[action.kind]);
    const { app, element } = effect;
    if (app !== undefined && !waysOut.has(action.kind)) this.checkApp(app);
    if (app === undefined && action.kind === "tap" && element) this.checkApp(element.text);
    if (action.kind === "launch" || action.kind === "reset") this.checkLaunch(action.name);
    if (action.kind === "open") this.checkApp(wholeAddress(action.url).hostname);
    if (action.kind === "open" && spec.type === "web") this.checkScheme(action.url);
    if (!effect.gated || !element || spec.type === "sim") return;
    if (action.kind === "tap" && this.needsConfirming(element.text, element.role)) {
      throw new Refusal(`Tapping ${quote(element.text)} could send, pay or delete. ${CONFIRM}`);
    }
    const returns =
      action.kind === "key" ? action.key === "return" : action.kind === "type" && /[\r\n]/.test(action.text);
    if (returns && isComposer(element, screen)) {
      throw new Refusal(`Return in ${quote(element.text)} could send a message. ${CONFIRM}`);
    }
  }

  /** What can be told from a skill's text, so that it does not stop half-way. */
  checkSkillStep(step: Step, next: Step | undefined, gated: boolean): void {
    this.checkStepType(step.type);
    if (step.type === "launch" || step.type === "reset_app") this.checkLaunch(step.name);
    if (!gated) return;
    if (
      step.type === "tap" &&
      "text" in step.aim &&
      this.needsConfirming(step.aim.text, step.aim.role ?? step.guard?.role)
    ) {
      throw new Refusal(`Tapping ${quote(step.aim.text)} could send, pay or delete. ${CONFIRM}`);
    }
    if (step.type === "reset_app" && !(next?.type === "launch" && fold(next.name) === fold(step.name))) {
      throw new Refusal(
        `Force-quitting ${quote(step.name)} without launching it again could lose work. ${CONFIRM}`,
      );
    }
  }

  checkScheme(url: string): void {
    const { protocol } = wholeAddress(url);
    const { urlSchemes } = this.rules;
    if (urlSchemes.includes(protocol.slice(0, -1))) return;
    throw new Refusal(
      `The browser opens only ${urlSchemes.join(" and ")} addresses, not ${protocol} ones. The user can add a scheme to the urlSchemes setting.`,
    );
  }

  /** A search opens an app from the first letters of any word of its name. */
  private checkLaunch(name: string): void {
    this.refuseBlocked((blocked) => says(name, blocked) || ` ${blocked}`.includes(` ${fold(name)}`));
  }

  private refuseBlocked(matches: (blocked: string) => boolean): void {
    const blocked = this.rules.blockedApps().find(({ name }) => matches(fold(name)));
    if (blocked)
      throw new Refusal(
        `${quote(blocked.name)} is blocked by blockedApps in ${blocked.file}. Only the user can lift that.`,
      );
  }

  private needsConfirming(...[label, role]: Parameters<typeof isDestructive>): boolean {
    return isDestructive(label, role) || this.rules.confirmElements().some((words) => says(label, words));
  }
}

function wholeAddress(url: string): URL {
  // "localhost:3000" would parse, as an address of the scheme "localhost".
  if (URL.canParse(url) && !/^localhost:\d|^[\w-]+\.[\w.-]+:\d/.test(url)) return new URL(url);
  throw new Refusal("That is not a whole address. Begin it with its scheme, such as https://.");
}
