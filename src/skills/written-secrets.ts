const KIND =
  "password|passwd|passphrase|passcode|pin|token|secret|api[ _-]?key|otp|cvv|cvc|passwort|kennwort|mot de passe|contraseña|密码";
const VALUE = `"[^"]+"|“[^“”]+”|'[^']+'|\`[^\`]+\`|\\S+`;
const named = new RegExp(
  `((?:\\b(with|using|and) (?:(?:the|my|a) )?)?(?<![\\p{sc=Latin}\\d_{])(${KIND})(?: code| number)?(\\s*[:=：]\\s*|\\s+(?:is|to|of)\\s+|\\s+))(${VALUE})`,
  "giu",
);
/** As in: sam@example.test / hunter2 */
const paired = new RegExp(`(?<!\\S)(?=\\S+@\\S)(\\S+\\s+/\\s+)(${VALUE})`, "gu");
const QUOTED = `"[^"]+"|“[^“”]+”`;
/** As in: type "hunter2" into the password field */
const leading = new RegExp(
  `\\b((?:type|enter|use|put|fill in) )(${QUOTED}|(?=\\S*\\d)\\S+)(?= (?:into|in|as|for) (?:the |my )?["“]?(${KIND})\\b)`,
  "giu",
);
/** As in: tap "Password" and type "hunter2" */
const following = new RegExp(
  `(\\b(${KIND})["”]?(?: field)?,? (?:and |then )*(?:type|enter) )(${QUOTED})`,
  "giu",
);
/** These go on with the sentence, as in "with the password from the note". */
const grammar =
  /^(a|an|the|and|or|then|to|of|for|from|in|into|on|at|as|is|that|which|i|you|my|your|not|given|provided|shown|fields?|box|reset|managers?|settings?|hints?|protection|variable|credentials?)$/i;

export interface Lifted {
  text: string;
  secrets: Record<string, string>;
}

/**
 * Takes what a sentence gives as a password out of it, and leaves a variable in its place. It goes by the
 * wording, so it cannot know a secret that nothing announces.
 */
export function liftSecrets(sentence: string, taken: string[], prefix = ""): Lifted {
  const secrets: Record<string, string> = {};
  const lift = (kind: string, written: string): string => {
    const [, value = "", rest = ""] =
      /^["“'`](.+)["”'`]()$/su.exec(written) ?? /^(.+?)([.,;]?)$/su.exec(written) ?? [];
    // A variable, or a name that a Remember step fills, is not the secret itself.
    if (value.includes("${") || (prefix !== "" && /^\{[A-Za-z_]\w*\}$/.test(value))) return written;
    const stem = prefix + (/^(pin|token|otp|cvv|cvc|secret)$/i.test(kind) ? kind.toUpperCase() : "PASSWORD");
    const isFree = (name: string) => !taken.includes(name) && (secrets[name] ?? value) === value;
    let name = stem;
    for (let number = 2; !isFree(name); number++) name = `${stem}_${number}`;
    secrets[name] = value;
    return `\${${name}}${rest}`;
  };
  const text = sentence
    .replace(leading, (_, lead: string, value: string, kind: string) => lead + lift(kind, value))
    .replace(following, (_, lead: string, kind: string, value: string) => lead + lift(kind, value))
    .replace(
      named,
      (whole, lead: string, means: string | undefined, kind: string, link: string, value: string) =>
        isValue(value, kind, link.trim().toLowerCase(), means !== undefined)
          ? lead + lift(kind, value)
          : whole,
    )
    .replace(paired, (_, lead: string, value: string) => lead + lift("password", value));
  return { text, secrets };
}

function isValue(written: string, kind: string, link: string, isMeans: boolean): boolean {
  // "Pin" is a verb too, and what follows it is then no secret.
  if (/^pin$/i.test(kind) && link === "") return /^\W?\d+\W*$/.test(written);
  if (/^["“'`]/.test(written) || /[:=：]/.test(link)) return true;
  const word = written.replace(/[.,;]$/, "");
  if (!/^\p{L}\p{Ll}*$/u.test(word)) return !/^\p{P}*$|^\S+@\S+\.\w+$/u.test(word);
  return (
    !grammar.test(word) &&
    /^(pass|kenn|mot|contra)/i.test(kind) &&
    (link === "is" || (isMeans && link === ""))
  );
}
