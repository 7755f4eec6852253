import type { Handle } from "../../model/action.js";
import type { Choice, Piece } from "../../model/goal.js";
import { hasState } from "../../model/screen.js";
import { soundsSecret } from "../../model/secret.js";
import type { Step } from "../../model/step.js";
import { quote } from "../../model/text.js";
import { focusedField } from "../../screen/find.js";
import { elementGuard } from "../../screen/guard.js";
import { aimAt, mayTakeSecret, unusable } from "./aims.js";
import { viewIn, type Move, type Pursuit } from "./pursuit.js";

interface Text {
  text: Handle;
  /** The variable or the mask that the model gave for it. */
  name?: string;
  isPassword?: boolean;
}

/** The steps that put a text in place of a field's value. A password goes nowhere but into a field for one. */
export function typingMove({ on, pieces = [], returns }: Choice, pursuit: Pursuit): Move {
  const { screen, focus } = viewIn(pursuit);
  const focused = screen.source === "ocr" ? focus : focusedField(screen);
  const aimed = on.trim() ? aimAt(on.trim(), pursuit) : undefined;
  if (typeof aimed === "string") return unusable("type", aimed);
  const field = aimed ? aimed.element : focused;
  const what = `type into ${aimed?.name ?? quote(field?.text ?? "", 60)}`;
  const isField = screen.source === "ocr" || field?.role === "field" || field?.role === "password";
  if (!isField) return unusable(what, "That is no field. Give a field's ref in on.");

  const texts: Text[] = [];
  for (const piece of pieces) {
    const text = textOf(piece, pursuit);
    if (!text)
      return unusable(
        what,
        `${"variable" in piece ? `\${${piece.variable}}` : "That secret"} is not known here.`,
      );
    if (text.isPassword && (pieces.length > 1 || !mayTakeSecret(field)))
      return {
        kind: "forbidden",
        what,
        why: `${text.name} is a secret, so it is typed only alone, and only into a field for one.`,
      };
    texts.push(text);
  }
  // The keys must go to the field that was checked here, wherever the tap leaves them.
  const guard =
    field && texts.some(({ name }) => name) ? { element: elementGuard(screen, field) } : undefined;
  const steps: Step[] = [
    ...(aimed && (!field || field !== focused) ? [{ type: "tap", aim: aimed.aim } as const] : []),
    ...(field && (field.value || hasState(field, "filled")) && texts.length + Number(!returns) > 0
      ? [{ type: "clear_field" } as const]
      : []),
    ...texts.map(({ text }): Step => ({ type: "type", text, guard })),
    ...(returns ? [{ type: "press_key", key: "return", modifiers: [] } satisfies Step] : []),
  ];
  return steps.length > 0 ? { kind: "steps", what, steps } : unusable(what, "Give the text in text.");
}

function textOf(piece: Piece, { order, advice, secrets }: Pursuit): Text | undefined {
  if ("handle" in piece) return { text: piece };
  const name = "mask" in piece ? piece.mask : `\${${piece.variable}}`;
  const credential = advice?.credentials.find(
    ({ variable, mask }) => name === mask || name === `\${${variable}}`,
  );
  if (credential) return { text: credential.text, name, isPassword: credential.isPassword };
  const [known, key] = "mask" in piece ? [secrets, piece.mask] : [order.vars, piece.variable];
  const text = Object.hasOwn(known, key) ? known[key] : undefined;
  return text && { text, name, isPassword: "mask" in piece || soundsSecret(key) };
}

/** The name of the variable that a handle stands for, if it does. */
export function variableOf({ handle }: Handle, { order, advice }: Pursuit): string | undefined {
  return (
    advice?.credentials.find(({ text }) => text.handle === handle)?.variable ??
    Object.keys(order.vars).find((name) => order.vars[name]?.handle === handle)
  );
}
