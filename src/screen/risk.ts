import {
  hasState,
  holdsPoint,
  touchPoint,
  type Role,
  type Screen,
  type ScreenElement,
} from "../model/screen.js";
import { soundsSecret } from "../model/secret.js";
import { fold } from "../model/text.js";
import { says, wholeWordPlaces } from "./words.js";

const sending = [
  "send",
  "post",
  "publish",
  "reply",
  "envoyer",
  "publier",
  "senden",
  "enviar",
  "发送",
  "发布",
];

const destructive = [
  ...sending,
  ...[
    "share",
    "forward",
    "invite",
    "report",
    "block",
    "unfriend",
    "unfollow",
    "partager",
    "teilen",
    "compartir",
  ],
  ...[
    "pay",
    "purchase",
    "buy",
    "order",
    "place order",
    "checkout",
    "subscribe",
    "donate",
    "transfer",
    "withdraw",
  ],
  ...[
    "payer",
    "acheter",
    "commander",
    "bezahlen",
    "kaufen",
    "bestellen",
    "pagar",
    "comprar",
    "支付",
    "购买",
    "转账",
  ],
  ...["delete", "destroy", "uninstall", "remove", "archive", "erase", "clear all", "reset all", "trash"],
  ...["supprimer", "effacer", "loschen", "entfernen", "eliminar", "borrar", "删除", "清空"],
  ...["sign out", "log out", "deactivate", "close account", "se deconnecter", "abmelden", "cerrar sesion"],
];

/** Touching these chooses or focuses something; their label is content, not a command. */
const harmlessRoles = new Set<Role>(["field", "password", "checkbox", "radio", "select", "tab", "slider"]);

export function mentionsDestruction(label: string): boolean {
  return destructive.some((words) => says(label, words));
}

/**
 * Whether touching this would send, pay or delete. Without a role the label must open with the
 * verb. Plain text must be little more than the verb, so that a note saying "Buy milk" is not a purchase.
 */
export function isDestructive(label: string, role?: Role): boolean {
  if (role && harmlessRoles.has(role)) return false;
  const plain = role === "text" || role === "heading";
  if (role && !plain) return mentionsDestruction(label);
  const folded = fold(label);
  return destructive.some(
    (words) =>
      wholeWordPlaces(folded, words)[0] === 0 &&
      (!plain || /^( (now|all|account|message|money))?[^\p{L}]*$/u.test(folded.slice(words.length))),
  );
}

/** Whether Return in this field would send a message. */
export function isComposer(field: ScreenElement, screen: Screen | undefined): boolean {
  if (/search|filter/i.test(field.text)) return false;
  if (/message|reply|comment|chat|compose|nachricht|mensaje|消息/i.test(field.text)) return true;
  const line = { ...field.box, x: 0, w: Infinity };
  return (screen?.elements ?? []).some(
    (other) => holdsPoint(line, touchPoint(other)) && sending.some((words) => says(other.text, words)),
  );
}

/** The buttons that Return could press: the one that has the keys, or the first after the field's form. */
export function buttonsUnderKeys(
  screen: Screen,
  field: ScreenElement | undefined,
  afterTab: boolean,
): ScreenElement[] {
  const isRead = screen.source === "ocr";
  const isButton = ({ role }: ScreenElement) =>
    role === "button" || role === "link" || (isRead && role === "text");
  const buttons = screen.elements.filter(isButton);
  if (!field) {
    const focused = buttons.filter((button) => hasState(button, "focused"));
    // A Tab may have left the keys with any of them.
    return focused.length === 0 && (afterTab || screen.dialog !== undefined) ? buttons : focused;
  }
  if (/search|filter/i.test(field.text)) return [];
  const isAfter = ({ box }: ScreenElement) =>
    box.y + box.h > field.box.y && (box.y >= field.box.y + field.box.h || box.x > field.box.x);
  const [next] = buttons.filter(
    (button) => isAfter(button) && button.role !== "link" && !soundsSecret(button.text),
  );
  // One that belongs to a row of a list is no part of the form.
  const isInRow =
    next?.parent !== undefined &&
    next.parent !== field.parent &&
    next.parent !== field.text &&
    next.text.includes(next.parent);
  return next && !isInRow ? [next] : [];
}
