import { leadsAway, pointsOf, type Action, type PlainAction } from "../model/action.js";
import type { EffectOf } from "../model/effect.js";
import { Refusal } from "../model/errors.js";
import { isPress, stepOfAction, toolOfStep, type Step } from "../model/step.js";
import { fold, quote } from "../model/text.js";
import { appsWithinReach } from "../screen/ios.js";
import { buttonsUnderKeys, isComposer, isDestructive } from "../screen/risk.js";
import { says } from "../screen/words.js";
import type { Device } from "./device.js";

/** The user's rules as they stand now. Each call may read them anew. */
export interface Rules {
  /** Why a tool that changes things may not be used, if it may not. `app` is the one that is being explored. */
  refusalOf(tool: string, app?: string): string | undefined;
  /** Why an app's own rules forbid one of these tools, if they do. */
  denialIn(app: string, tools: string[]): string | undefined;
  blockedApps(): { name: string; file: string }[];
  /** Labels that need confirming, beyond the built-in ones. */
  confirmElements(): string[];
  /** Labels that the explorer never taps. */
  skipElements(): string[];
  urlSchemes: string[];
}

const presses = new Set<Action["kind"]>(["tap", "double_tap", "long_press", "click", "touch", "drag"]);

const CONFIRM = "To allow that, pass --confirm-destructive (in a tool, confirm_destructive).";

/** Decides whether an effect may be performed. Each check throws `Refusal`. */
export class Policy {
  constructor(private readonly rules: Rules) {}

  refusalOfStep(type: Step["type"], app?: string): string | undefined {
    const tool = toolOfStep[type];
    return tool === undefined ? undefined : this.rules.refusalOf(tool, app);
  }

  refusalOfTool(tool: string): string | undefined {
    return this.rules.refusalOf(tool);
  }

  checkStepType(type: Step["type"]): void {
    const refusal = this.refusalOfStep(type);
    if (refusal) throw new Refusal(refusal);
  }

  checkApp(app: string): void {
    this.refuseBlocked((blocked) => fold(app) === blocked || fold(app).endsWith(`.${blocked}`));
  }

  skipElements(): string[] {
    return this.rules.skipElements();
  }

  /** What can be told before an app is walked, so that the walk does not stop half-way. */
  checkWalk(app: string, explores: boolean): void {
    this.checkApp(URL.canParse(app) ? new URL(app).hostname : app);
    const needed: Step["type"][] = explores ? ["tap", "swipe"] : ["tap"];
    const refusal =
      needed.map((type) => this.refusalOfStep(type, app)).find(Boolean) ??
      this.rules.denialIn(app, ["type_text", "press_key"]);
    if (refusal) throw new Refusal(`${refusal} Nothing was touched.`);
  }

  checkAction(effect: EffectOf<"act">, action: PlainAction, device: Device): void {
    // Letting go is never refused.
    if (action.kind === "touch" && action.phase === "cancel") return;
    const refusal = effect.under
      ? this.rules.refusalOf(effect.under, effect.scope?.app)
      : this.refusalOfStep(stepOfAction(action.kind), effect.scope?.app);
    if (refusal) throw new Refusal(refusal);
    this.checkApps(effect, action, device);
    const { element, gated } = effect;
    const { spec, screen } = device;
    if (action.kind === "open" && spec.type === "web") this.checkScheme(action.url);
    if (!gated || spec.type === "sim") return;
    const isSpace = action.kind === "key" && action.key === "space" && !element;
    const pressed =
      screen && (pressesReturn(action) || isSpace)
        ? buttonsUnderKeys(screen, element, wasTab(device.lastAction))
        : [];
    const risky = pressed.find(({ text, role }) =>
      this.needsConfirming(text, role === "text" ? undefined : role),
    );
    if (risky)
      throw new Refusal(`That key could press ${quote(risky.text)}, and so send, pay or delete. ${CONFIRM}`);
    if (!element) return;
    // OCR calls a button's label text too, so there the label alone must decide.
    const role = screen?.source === "ocr" && element.role === "text" ? undefined : element.role;
    if (presses.has(action.kind) && this.needsConfirming(element.text, role)) {
      throw new Refusal(`Tapping ${quote(element.text)} could send, pay or delete. ${CONFIRM}`);
    }
    if (pressesReturn(action) && isComposer(element, screen)) {
      throw new Refusal(`Return in ${quote(element.text)} could send a message. ${CONFIRM}`);
    }
  }

  private checkApps({ app, element, under }: EffectOf<"act">, action: PlainAction, device: Device): void {
    if (action.kind === "launch" || action.kind === "reset") this.checkLaunch(action.name);
    if (action.kind === "open") this.checkApp(wholeAddress(action.url).hostname);
    // Leaving is allowed inside a blocked app.
    if (leadsAway(action) || under === toolOfStep.back) return;
    if (app !== undefined) return this.checkApp(app);
    const { screen, lastAction } = device;
    if (screen?.source !== "ocr")
      return presses.has(action.kind) && element ? this.checkApp(element.text) : undefined;
    // A phone's pixels do not say which app is in front, or which a touch will open.
    const opensSwitcher =
      lastAction?.kind === "key" && lastAction.key === "2" && lastAction.modifiers.includes("command");
    const inSwitcher = opensSwitcher || lastAction?.kind === "app_switcher";
    const throwsCardAway =
      inSwitcher && action.kind === "drag" && action.from.y - action.to.y > screen.size.h / 4;
    const names = appsWithinReach(screen, {
      at:
        action.kind === "swipe" || action.kind === "wheel" || throwsCardAway
          ? undefined
          : pointsOf(action)[0],
      returns: pressesReturn(action),
      inSwitcher,
    });
    names.forEach((name) => this.checkApp(name));
    // Return would open what the first letters find, before any look could tell.
    if (action.kind === "type" && pressesReturn(action))
      action.text
        .split(/[\r\n]/)
        .filter((line) => line.trim())
        .forEach((line) => this.checkLaunch(line));
  }

  /** What can be told from a skill's text, so that it does not stop half-way. */
  checkSkillStep(step: Step, next: Step | undefined, gated: boolean): void {
    this.checkStepType(step.type);
    if (step.type === "measure") this.checkSkillStep(step.action, undefined, gated);
    if (step.type === "launch" || step.type === "reset_app") this.checkLaunch(step.name);
    if (!gated) return;
    if (
      isPress(step) &&
      step.type !== "hover" &&
      "text" in step.aim &&
      this.needsConfirming(step.aim.text, step.aim.role ?? step.guard?.role)
    ) {
      throw new Refusal(`Tapping ${quote(step.aim.text)} could send, pay or delete. ${CONFIRM}`);
    }
    if (step.type === "drag" && "text" in step.to && this.needsConfirming(step.to.text, step.to.role))
      throw new Refusal(`Dragging to ${quote(step.to.text)} could send, pay or delete. ${CONFIRM}`);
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

function wasTab(action: PlainAction | undefined): boolean {
  return action?.kind === "key" && action.key === "tab";
}

function pressesReturn(action: PlainAction): boolean {
  if (action.kind === "hold_keys") return action.keys.includes("return");
  return action.kind === "key"
    ? action.key === "return"
    : action.kind === "type" && /[\r\n]/.test(action.text);
}

function wholeAddress(url: string): URL {
  // "localhost:3000" would parse, as an address of the scheme "localhost".
  if (URL.canParse(url) && !/^localhost:\d|^[\w-]+\.[\w.-]+:\d/.test(url)) return new URL(url);
  throw new Refusal("That is not a whole address. Begin it with its scheme, such as https://.");
}
