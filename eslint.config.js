import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import tseslint from "typescript-eslint";

const pure = ["model", "screen", "skills"];
const core = [...pure, "machines", "tools", "journal", "native", "effects", "runtime"];

/** What each folder of src may import; docs/architecture.md explains the layers. */
const layers = {
  model: { folders: [], packages: ["zod", "fastest-levenshtein"] },
  screen: { folders: ["model"], packages: ["fastest-levenshtein"] },
  skills: { folders: ["model"], packages: ["zod", "yaml", "fastest-levenshtein"] },
  machines: { folders: pure, packages: ["xstate", "zod"] },
  tools: { folders: pure, packages: ["zod"] },
  journal: { folders: pure },
  native: { folders: ["model"] },
  effects: { folders: [...pure, "journal", "native"] },
  runtime: { folders: core },
  viewer: { folders: core },
  mcp: { folders: [...core, "viewer"] },
  library: { folders: core },
  cli: { folders: [...core, "viewer", "mcp"] },
};

function importRules([layer, { folders, packages }]) {
  const forbidden = Object.keys(layers).filter((other) => other !== layer && !folders.includes(other));
  const patterns = forbidden.map((other) => ({
    regex: `^(\\.\\./)+${other}/`,
    message: `src/${layer} may not import src/${other}.`,
  }));
  if (packages) {
    patterns.push({
      regex: `^(?!\\.|(${packages.join("|")})$)`,
      message: `src/${layer} is pure: of packages it may import only ${packages.join(", ")}.`,
    });
  }
  const unbounded = {
    name: "yaml",
    importNames: ["parse", "parseDocument", "parseAllDocuments"],
    message: "That reads without limits. Use src/skills/yaml.ts.",
  };
  return {
    files: [`src/${layer}/**`],
    rules: { "no-restricted-imports": ["error", { paths: [unbounded], patterns }] },
  };
}

export default defineConfig(
  { ignores: ["dist", "**/.build"] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ["test/**", "bench/**"], languageOptions: { globals: globals.browser } },
  { files: ["test/**/*.ts"], extends: [tseslint.configs.recommended] },
  {
    files: ["src/**/*.{ts,tsx}"],
    extends: [tseslint.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      // stdout belongs to the protocol or to a command's result.
      "no-console": "error",
      "@typescript-eslint/no-non-null-assertion": "error",
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "@typescript-eslint/switch-exhaustiveness-check": [
        "error",
        { considerDefaultExhaustiveForUnions: true },
      ],
    },
  },
  Object.entries(layers).map(importRules),
  {
    files: ["journal", "native", "effects", "runtime", "library", "mcp", "cli"].map(
      (layer) => `src/${layer}/**`,
    ),
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector: "CallExpression[callee.name=/^mkdir(Sync)?$/] Property[key.name='recursive']",
          message: "That can spin for ever. Use makeFolder of src/journal/files.ts.",
        },
      ],
    },
  },
  {
    // This runs in a browser, and shows text from any screen.
    files: ["src/viewer/client/**/*.{ts,tsx}"],
    languageOptions: { globals: globals.browser },
    rules: {
      "@typescript-eslint/no-restricted-imports": [
        "error",
        {
          patterns: [
            {
              regex: "^node:|^(\\.\\./)+(machines|tools|native|effects|runtime)/",
              allowTypeImports: true,
              message: "The viewer's page may run only the pure layers and the journal's views.",
            },
          ],
        },
      ],
      "no-restricted-syntax": [
        "error",
        {
          selector: "[name=/^(dangerouslySetInnerHTML|innerHTML|outerHTML|insertAdjacentHTML)$/]",
          message: "Text from a screen stays text.",
        },
      ],
    },
  },
  {
    files: ["machines", "tools", ...pure].map((layer) => `src/${layer}/**`),
    rules: {
      "no-restricted-globals": [
        "error",
        "Date",
        "process",
        "performance",
        "setTimeout",
        "setInterval",
        "fetch",
      ],
      "no-restricted-properties": ["error", { object: "Math", property: "random" }],
      "no-restricted-syntax": [
        "error",
        { selector: "Identifier[name='fromPromise']", message: "Promises settle out of journal order." },
        {
          selector:
            "Property[key.name='states'] > ObjectExpression > Property > ObjectExpression > Property[key.name='after']",
          message: "Waiting is an effect, so that it is journaled.",
        },
      ],
    },
  },
);
