import type { Geometry } from "./geometry.js";
import type { Names } from "./names.js";
import type { Roles } from "./roles.js";
import type { Tree } from "./tree.js";

export type SelectPopup = ReturnType<typeof createSelectPopup>;

interface Popup {
  select: HTMLSelectElement;
  host: HTMLElement;
  rows: Map<Element, HTMLOptionElement>;
}

/**
 * The browser draws a select's options outside the page, where they can be neither read nor
 * pictured. This draws them in the page instead, while an action of ours is being delivered.
 */
export function createSelectPopup(geometry: Geometry, tree: Tree, roles: Roles, names: Names) {
  const ROW_HEIGHT = 32;
  const MAX_ROWS = 10;
  const ARMED_MS = 2000;
  let popup: Popup | undefined;
  let armedUntil = 0;

  function close(): void {
    popup?.host.remove();
    popup = undefined;
  }

  function drawRow(option: HTMLOptionElement): HTMLElement {
    const row = document.createElement("div");
    const isDisabled = option.matches(":disabled");
    row.textContent = option.label;
    row.role = "option";
    row.ariaSelected = String(option.selected);
    row.ariaDisabled = String(isDisabled);
    if (!option.label.trim()) row.ariaLabel = "(empty)";
    // Styles set as properties pass any content security policy.
    row.style.cssText = `padding: 0 12px; height: ${ROW_HEIGHT}px; white-space: nowrap;
      color: ${isDisabled ? "#888" : "#000"}; background: ${option.selected ? "#d6e4ff" : "#fff"}`;
    return row;
  }

  function open(select: HTMLSelectElement): void {
    const options = [...select.options].filter((option) => getComputedStyle(option).display !== "none");
    const rows = new Map(options.map((option) => [drawRow(option), option]));
    const host = document.createElement("div");
    const root = host.attachShadow({ mode: "closed" });
    root.append(...rows.keys());
    tree.adoptRoot(root);

    const anchor = geometry.boxOf(select);
    const height = Math.min(Math.min(options.length, MAX_ROWS) * ROW_HEIGHT + 2, innerHeight);
    const below = anchor.y + anchor.h;
    const top = below + height <= innerHeight ? below : Math.max(0, anchor.y - height);
    host.role = "listbox";
    host.ariaLabel = names.givenName(select, "select") || names.inventedName(select, "select");
    host.popover = "manual";
    host.style.cssText = `all: initial; display: block; position: fixed; box-sizing: border-box; top: ${top}px;
      height: ${height}px; min-width: ${anchor.w}px; max-width: 100vw; overflow: hidden auto;
      overscroll-behavior: contain; border: 1px solid #767676; background: #fff; font: 14px/${ROW_HEIGHT}px sans-serif`;
    // Everything outside a modal dialog is inert.
    const layer = tree.closest(select, (each) => tree.matches(each, ":modal, :popover-open"));
    tree.plain(layer ?? document.documentElement).append(host);
    host.showPopover();
    host.style.left = `${Math.max(0, Math.min(anchor.x, innerWidth - host.offsetWidth))}px`;
    host.scrollTop = options.findIndex((option) => option.selected) * ROW_HEIGHT - height / 2;
    popup = { select, host, rows };
  }

  function choose(select: HTMLSelectElement, option: HTMLOptionElement): void {
    if (option.matches(":disabled")) return;
    close();
    if (option.selected) return;
    option.selected = true;
    select.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
    select.dispatchEvent(new Event("change", { bubbles: true }));
  }

  function isOurs(element: Element | undefined): element is HTMLSelectElement {
    return (
      !!element &&
      performance.now() < armedUntil &&
      roles.isDropDown(element) &&
      !tree.matches(element, ":disabled")
    );
  }

  function onMouse(event: MouseEvent): void {
    if (!event.isTrusted || (!popup && event.type !== "mousedown")) return;
    const hit = tree.elementAt({ x: event.clientX, y: event.clientY });
    if (popup && hit && tree.holds(popup.host, hit)) {
      event.stopImmediatePropagation();
      if (event.type === "mousedown") event.preventDefault();
      const option = popup.rows.get(hit);
      if (option && event.type === "click") choose(popup.select, option);
    } else if (event.type === "mousedown") {
      const wasOpen = popup?.select;
      close();
      const select = tree.closest(hit, roles.isDropDown);
      if (!isOurs(select)) return;
      event.preventDefault();
      select.focus();
      // Opening waits for the click, so that a list over the select cannot take this same touch.
      if (select !== wasOpen) addEventListener("click", () => open(select), { capture: true, once: true });
    }
  }

  function onKey(event: KeyboardEvent): void {
    const focused = tree.focused();
    const toggles = event.key === " " || event.key === "Enter";
    if (popup && event.key === "Tab") return close();
    if (popup && (toggles || event.key === "Escape")) close();
    else if (toggles && isOurs(focused)) open(focused);
    else return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"] as const) {
    addEventListener(type, onMouse, true);
  }
  addEventListener("keydown", onKey, true);

  return {
    close,
    rowOf: (option: Element) => [...(popup?.rows ?? [])].find(([, each]) => each === option)?.[0],
    arm: () => void (armedUntil = performance.now() + ARMED_MS),
    /** Keeps the list true to its select, which keys or the page may have changed. */
    refresh(): void {
      if (!popup) return;
      const { select, rows } = popup;
      const isStale = [...rows].some(([row, option]) => row.ariaSelected !== String(option.selected));
      if (isStale || !select.checkVisibility()) close();
      if (isStale && select.checkVisibility()) open(select);
    },
  };
}
