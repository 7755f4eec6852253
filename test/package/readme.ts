import { readFileSync } from "node:fs";

// Every line of each `sh` block in README.md is run by package.test.ts: in order, in one folder, each by a shell
// of its own. It must exit with 0, unless a table here says otherwise.

/** What a reader would put in place of these. */
export const placeholders = ({ gitUrl, runs }) => ({
  "<git-url>": gitUrl,
  "<a>": runs?.[0],
  "<b>": runs?.[1],
});

/** These make the installed package that the rest use, so they go first. */
export const INSTALLS = /^(git clone|npm install -g) /;

const notRun = [
  [/^npm test$/, "this test is a part of it"],
  [/^npm run demo$/, "test/cli/commands.test.ts runs it"],
  [/^npm run bench$/, "it is a job of its own, and measures time"],
];

const expectations = [
  [/^reprise diff <a> <b>/, { code: 1, prints: /"General"/ }],
  [/^reprise view(?!.* -o )/, { serves: true }],
  [/^reprise install$/, { prints: /cursor/i }],
  [/^reprise replay/, { prints: /no divergence/ }],
  [/^reprise (test|run) /, { prints: /^PASS /m }],
  [/^reprise run examples\//, { needsBrowser: true }],
];

/** Without comments, and with continued lines joined. */
export function commandsIn(markdown) {
  return [...markdown.matchAll(/^ *```(?:sh|bash|shell|console|zsh)\r?\n([^]*?)^ *```/gm)]
    .flatMap(([, block]) => block.replace(/\\\r?\n */g, "").split(/\r?\n/))
    .map((line) => line.replace(/("[^"]*"|'[^']*')|(?:^|\s)#.*/g, "$1").trim())
    .filter(Boolean);
}

/** Throws for a command that is neither ours nor in a table. */
export function planFor(line) {
  const [, reason] = notRun.find(([pattern]) => pattern.test(line)) ?? [];
  if (reason) return { line, reason };
  if (!/^(\w+=\S* +)*reprise( |$)/.test(line))
    throw new Error(`README.md has a command that test/package/readme.ts does not know: ${line}`);
  const wanted = expectations.filter(([pattern]) => pattern.test(line)).map(([, wants]) => wants);
  return Object.assign({ line, code: 0 }, ...wanted);
}

export function filled(line, values) {
  return line.replace(/<[a-z][\w-]*>/g, (name) => {
    if (values[name]) return values[name];
    throw new Error(`test/package/readme.ts does not say what ${name} stands for in: ${line}`);
  });
}

export const readmeCommands = commandsIn(readFileSync(new URL("../../README.md", import.meta.url), "utf8"));
