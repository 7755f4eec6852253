import type { Match } from "../../../../model/match.js";
import type { Roles } from "./roles.js";
import type { Tree } from "./tree.js";

export type Filling = ReturnType<typeof createFilling>;

export interface FillStart {
  /** What the field wants, where the text is not that. Nothing was changed. */
  wants?: string;
  /** Its old value is selected, and keys are to replace it. */
  awaitsKeys?: boolean;
  secure?: boolean;
}

/** Replaces the value of a field. */
export function createFilling(tree: Tree, roles: Roles) {
  const { plain } = tree;
  /** The fields that are not typed into, each with a value in its form. */
  const picked: Record<string, string | undefined> = {
    color: "#ff8800",
    date: "2030-01-31",
    time: "13:45",
    "datetime-local": "2030-01-31T13:45",
    month: "2030-01",
    week: "2030-W05",
    range: "5",
  };

  function hindrance(field: Element): Match["unfillable"] {
    const isPicked = field instanceof HTMLInputElement && picked[field.type] !== undefined;
    const isEditable = field instanceof HTMLElement && plain(field).isContentEditable;
    const isNative = tree.matches(field, "input, textarea") && roles.holdsText(roles.controlRole(field));
    if (!isPicked && !isEditable && !isNative) return "no_field";
    return tree.matches(field, '[readonly], [aria-readonly="true"]') ? "readonly" : undefined;
  }

  function pick(field: HTMLInputElement, value: string): FillStart {
    const old = field.value;
    // React watches the field's own setter, and takes what comes through it for no change.
    const set = (text: string) => Reflect.set(HTMLInputElement.prototype, "value", text, field);
    set(value);
    if (field.value.toLowerCase() !== value.toLowerCase()) {
      set(old);
      return { wants: `a value such as ${picked[field.type]}` };
    }
    field.focus();
    field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    field.dispatchEvent(new Event("change", { bubbles: true }));
    return {};
  }

  /** Nothing if the field does not take the focus, since the keys would then go elsewhere. */
  function begin(field: Element, text: string): FillStart | undefined {
    if (hindrance(field) || !(field instanceof HTMLElement)) return undefined;
    if (field instanceof HTMLInputElement && picked[field.type]) return pick(field, text.trim());
    if (tree.matches(field, "input[type=number]") && Number.isNaN(Number(text))) return { wants: "a number" };
    const editor = tree.closest(field, (each) => !plain(plain(each).parentElement)?.isContentEditable);
    if (editor instanceof HTMLElement && plain(field).isContentEditable) plain(editor).focus();
    else plain(field).focus();
    if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) field.select();
    else getSelection()?.selectAllChildren(field);
    const focused = tree.focused();
    if (!focused || !tree.holds(focused, field) || !roles.takesText(focused)) return undefined;
    return { awaitsKeys: true, secure: roles.controlRole(field) === "password" };
  }

  return { hindrance, begin };
}
