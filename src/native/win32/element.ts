import { MAX_VALUE_LENGTH } from "../../model/screen.js";
import type { Control, ControlKind, ControlState } from "../controls.js";
import { boxAt } from "./api.js";
import { properties, slots } from "./automation.js";
import { ComError, type Com } from "./com.js";

const FIRST_TYPE = 50_000;
/** By control type. Any other is a group. */
const KINDS: Record<number, ControlKind> = {
  ...{ 0: "button", 2: "checkbox", 3: "select", 4: "field", 5: "link", 6: "image", 7: "row", 8: "list" },
  ...{
    9: "menu",
    10: "menubar",
    11: "menuitem",
    12: "text",
    13: "radio",
    15: "slider",
    19: "tab",
    20: "text",
  },
  ...{ 21: "toolbar", 23: "list", 24: "row", 28: "list", 29: "cell", 30: "document", 31: "button" },
  ...{ 35: "button", 36: "list", 37: "titlebar", 40: "toolbar" },
};
const [SPINNER, WINDOW] = [16, 32];
/** A scroll bar, a tooltip, a thumb and a separator. */
const PASSED_OVER = new Set([14, 22, 27, 38]);
const TOGGLE_STATES: ControlState[] = ["unchecked", "checked", "mixed"];
/** The fourth state is that of a leaf, which is neither. */
const EXPANSION_STATES: ControlState[] = ["collapsed", "expanded", "expanded"];

/** What the cache holds of one element of UI Automation. */
export class Element {
  constructor(private readonly com: Com) {}

  get className(): string {
    return this.text("className");
  }

  /** 0 unless it is a window of its own. */
  get handle(): number {
    return Number(this.get("handle") ?? 0);
  }

  is(property: keyof typeof properties): boolean {
    return this.get(property) === true;
  }

  /** Undefined for what is no use to anyone who reads the window. */
  describe(): Omit<Control, "key" | "children"> | undefined {
    const type = Number(this.get("type")) - FIRST_TYPE;
    // That layer lies over the whole window while a pop-up is open, to catch the click that closes it.
    if (PASSED_OVER.has(type) || this.className.startsWith("LightDismiss")) return undefined;
    const kind = this.kindOf(type);
    const value = this.valueOf(kind);
    const name = this.text("name");
    const bounds = boxAt(this.com.bytes(16, slots.element.cachedRectangle));
    return {
      kind,
      // With no label, some fields give their text as their name.
      name: (kind === "field" && name === value ? "" : name) || this.text("help"),
      ...(value !== undefined && { value }),
      state: this.statesOf(kind, value),
      ...(bounds.w > 0 && bounds.h > 0 && { bounds }),
      ...(this.is("offscreen") && { offscreen: true }),
    };
  }

  private kindOf(type: number): ControlKind {
    if (this.is("password")) return "password";
    // The content of a Store app is a window within its frame, and no dialog.
    if (type === WINDOW && this.is("isWindow") && this.is("modal")) return "dialog";
    const kind = KINDS[type] ?? "group";
    const mayBeField = kind === "document" || type === SPINNER;
    if (mayBeField && this.is("hasValue") && !this.is("readOnly")) return "field";
    const role = this.text("ariaRole");
    if (role === "heading") return "heading";
    if ((kind === "button" || kind === "checkbox") && this.is("toggles")) {
      if (role === "switch" || this.className === "ToggleSwitch") return "switch";
      return kind === "button" ? "toggle" : kind;
    }
    return ["group", "list", "document"].includes(kind) && this.is("scrolls") ? "scroll" : kind;
  }

  private valueOf(kind: ControlKind): string | undefined {
    if (kind === "slider" && this.is("hasRange")) return this.get("rangeValue")?.toString();
    const holdsOne = kind === "field" || kind === "select" || kind === "slider" || kind === "cell";
    return holdsOne && this.is("hasValue") ? this.text("value") : undefined;
  }

  /** Without its pattern, a state has a default that means nothing. */
  private statesOf(kind: ControlKind, value: string | undefined): ControlState[] {
    const choice =
      kind === "radio" ? (["unchecked", "checked"] as const) : ([undefined, "selected"] as const);
    const isFilled = kind === "password" ? this.holdsPassword() : kind === "field" && !!value;
    const states = [
      this.is("toggles") && TOGGLE_STATES[Number(this.get("toggle"))],
      this.is("selects") && choice[Number(this.is("selected"))],
      this.is("expands") && EXPANSION_STATES[Number(this.get("expansion"))],
      this.is("focused") && ("focused" as const),
      this.get("enabled") === false && ("disabled" as const),
      isFilled && ("filled" as const),
    ];
    return [...new Set(states.flatMap((state) => state || []))];
  }

  /** Only its length is asked for, and an app may refuse even that. */
  private holdsPassword(): boolean {
    try {
      return this.is("hasValue") && this.get("value", 0) === true;
    } catch (error) {
      if (error instanceof ComError) return false;
      throw error;
    }
  }

  private text(property: keyof typeof properties): string {
    // The end of a long value is where typing lands.
    const value = this.get(property, property === "value" ? -MAX_VALUE_LENGTH : MAX_VALUE_LENGTH);
    return typeof value === "string" ? value : "";
  }

  private get(property: keyof typeof properties, kept = MAX_VALUE_LENGTH) {
    return this.com.variant(slots.element.cachedPropertyValue, properties[property], kept);
  }
}
