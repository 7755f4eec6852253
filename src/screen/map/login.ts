import type { Brief } from "../../model/exploration.js";
import type { Fill } from "../../model/map.js";
import type { Screen } from "../../model/screen.js";
import { soundsSecret } from "../../model/secret.js";
import { fold } from "../../model/text.js";
import { isLabelledSecret } from "../fields.js";
import { bare } from "./caution.js";
import { spotOf, type Entry } from "./page.js";

const account =
  /user|e-?mail|login|account|identifiant|utilisateur|courriel|benutzer|usuario|correo|用户|账号|邮箱/;
const signsIn =
  /^((sign|log) ?-?(in|on)|se connecter|connexion|anmelden|einloggen|iniciar sesion|entrar|accedi|登录|ログイン)$/;
const goesOn =
  /^(continue|next|submit|ok|go|enter|unlock|continuer|suivant|valider|weiter|continuar|siguiente)$/;
const LONGEST_FIELD_LABEL = 30;

export interface Login {
  fills: Fill[];
  submit: Entry;
}

/** The sign-in form on a page, if the credentials fit one. */
export function loginOn(
  entries: Entry[],
  screen: Screen,
  credentials: Brief["credentials"],
): Login | undefined {
  const isRead = screen.source === "ocr";
  const fields = entries.filter(({ role, text }) =>
    isRead
      ? role === "text" && text.length <= LONGEST_FIELD_LABEL && !/\?/.test(text) && !signsIn.test(bare(text))
      : role === "field" || role === "password",
  );
  const tiers = [
    (key: string, field: Entry) => fold(field.text).includes(fold(key).replace(/_/g, " ")),
    (key: string, field: Entry) => soundsSecret(key) && isLabelledSecret(field),
    (key: string, field: Entry) => account.test(fold(key)) && account.test(fold(field.text)),
  ];
  const filled = new Map<Entry, Brief["credentials"][number]>();
  for (const fits of tiers) {
    for (const credential of credentials) {
      const field = fields.find((entry) => !filled.has(entry) && fits(credential.key, entry));
      if (field && ![...filled.values()].includes(credential)) filled.set(field, credential);
    }
  }
  const ordered = [...filled].sort(([one], [other]) => one.at.y - other.at.y);
  const [last] = ordered.at(-1) ?? [];
  if (!last) return undefined;
  const buttons = entries.filter(
    ({ role, at }) => role === (isRead ? "text" : "button") && at.y >= last.at.y,
  );
  // An address goes into a form that is plainly a sign-in, and never into a newsletter's.
  const isSignIn =
    ordered.some(([field]) => isLabelledSecret(field)) || signsIn.test(bare(screen.title ?? ""));
  const submit =
    buttons.find(({ text }) => signsIn.test(bare(text))) ??
    (isSignIn ? buttons.find(({ text }) => goesOn.test(bare(text))) : undefined);
  return (
    submit && {
      submit,
      fills: ordered.map(([field, { key, variable }]) => ({ ...spotOf(field), key, variable })),
    }
  );
}
