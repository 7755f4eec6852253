import { isControl, type Role, type Screen, type ScreenElement } from "../../model/screen.js";
import type { Step } from "../../model/step.js";
import { labelFor, sameBox, showing } from "../../screen/find.js";
import { says } from "../../screen/words.js";
import { argumentsOf, objectOf, type Code } from "../../skills/playwright/code.js";
import { timeoutOf, visibleLine } from "../../skills/playwright/page-steps.js";
import { fill } from "../../skills/variables.js";
import { textWithVariables, type Replacements } from "./variables.js";

const ariaRoles: Partial<Record<Role, string>> = {
  row: "treeitem",
  icon: "button",
  field: "textbox",
  password: "textbox",
  select: "combobox",
  image: "img",
};

/** Playwright sees the whole page, also what is under a dialog or scrolled away. */
function wholePage({ elements, covered = [], offscreen = [] }: Screen): ScreenElement[] {
  return [...elements, ...covered, ...offscreen];
}

/** Writes locators for the elements of recorded screens. */
export class Locators {
  constructor(
    private readonly code: Code,
    private readonly replacements: Replacements,
    private readonly note: (text: string) => void,
  ) {}

  /** One that finds no other element of that screen. */
  of(element: ScreenElement, screen: Screen): string {
    const { text, role, parent } = element;
    const twins = wholePage(screen).filter((other) => other.text === text && other.role === role);
    // A control without a name goes by the words of its markup and by its row.
    const isNamedByRow = parent !== undefined && text.endsWith(` ${parent}`);
    const isAloneInRow =
      parent !== undefined && twins.filter((other) => other.parent === parent).length === 1;
    const neighbour = () => (twins.length > 1 ? labelFor(screen, element)?.near : undefined);
    const row = (isNamedByRow || twins.length > 1) && isAloneInRow ? parent : neighbour();
    const near = row?.endsWith("…") || (row === parent && !isAloneInRow) ? undefined : row;
    const locator = this.named(element, near);
    if (twins.length <= 1 || near !== undefined) return locator;
    const inOrder = twins.toSorted((one, other) => one.box.y - other.box.y || one.box.x - other.box.x);
    this.note(
      `only its place tells ${this.written(text)} from ${twins.length - 1} more, so it is found by that.`,
    );
    return `${locator}.nth(${Math.max(
      inOrder.findIndex((other) => sameBox(other, element)),
      0,
    )})`;
  }

  /** What shows a step's label on that screen, in its text or as its name. */
  showing(label: string, screen: Screen | undefined): string {
    const control = this.controlFor(label, screen);
    return control && screen ? this.of(control, screen) : `${this.anyShowing(label)}.first()`;
  }

  /** `screen` is the last on which the label showed, or that of the check. */
  check(step: Step & { label: string }, screen: Screen | undefined, isNegative: boolean): string {
    const options = objectOf({ timeout: timeoutOf(step) });
    const words = this.recorded(step.label);
    const found = screen ? showing(screen, words) : [];
    const [field] = found.every(({ text }) => !says(text, words)) ? found : [];
    if (field && screen && field.role !== "select") {
      const value = `() => ${this.code.call("heldBy", this.named(field))}`;
      const expected = this.code.call("words", this.code.text(step.label));
      return `await expect.poll(${argumentsOf(value, options)})${isNegative ? ".not" : ""}.toMatch(${expected});`;
    }
    if (field && screen) {
      const chosen = `${this.of(field, screen)}.locator("option:checked").filter({ hasText: ${this.code.text(step.label)} })`;
      return `await expect(${chosen}).toHaveCount(${argumentsOf(isNegative ? 0 : 1, options)});`;
    }
    const hasState = step.type === "assert_visible" && step.state !== undefined;
    const control = hasState
      ? found.find(({ text, role }) => text === words && isControl({ role }))
      : this.controlFor(step.label, screen);
    if (!isNegative)
      return visibleLine(
        step,
        control && screen ? this.of(control, screen) : this.showing(step.label, screen),
        this.code,
      );
    const near =
      control?.parent !== undefined && control.text.endsWith(` ${control.parent}`)
        ? control.parent
        : undefined;
    return `await expect(${control ? this.named(control, near) : this.anyShowing(step.label)}).toHaveCount(${argumentsOf(0, options)});`;
  }

  /** The label as it was in the run. */
  recorded(label: string): string {
    return fill(label, (name) => [...this.replacements].find(([, other]) => other === name)?.[0]);
  }

  /** A text of the screen as code, with its variables. */
  written(text: string): string {
    return this.code.text(this.withVariables(text));
  }

  withVariables(text: string): string {
    return textWithVariables(text, this.replacements);
  }

  /** A control's name need not be a text of the page. */
  private controlFor(label: string, screen: Screen | undefined): ScreenElement | undefined {
    const found = screen ? showing(screen, this.recorded(label)) : [];
    const isText = ({ role }: ScreenElement) => role === "text" || role === "heading" || role === "row";
    return found.some(isText)
      ? undefined
      : (found.find(({ text }) => text === this.recorded(label)) ?? found[0]);
  }

  private anyShowing(label: string): string {
    return this.code.call("showing", this.code.page, this.code.text(label));
  }

  private named({ text, role }: ScreenElement, near?: string): string {
    const { code } = this;
    if (text.endsWith("…") && text.length > 100)
      return `${this.anyShowing(this.withVariables(text.replace(/\s*\S*$/, "")))}.first()`;
    const ariaRole = role === "text" ? "paragraph" : (ariaRoles[role] ?? role);
    return code.call("byRole", code.page, `"${ariaRole}"`, this.written(text), near && this.written(near));
  }
}
