// What `import … from "reprise-mcp"` gives. docs/library.md describes it.
export { InputError, Refusal } from "../model/errors.js";
export * from "./journals.js";
export * from "./run.js";
export type * from "./target.js";
export type * from "./types.js";
