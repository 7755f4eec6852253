import type { StoredImage } from "../../journal/frames.js";
import type { Answer } from "../../model/ask.js";
import type { Tokens } from "./inquiry.js";
import type { JsonSchema } from "./schemas.js";

export interface Message {
  role: "user" | "assistant";
  parts: (string | StoredImage)[];
}

/** What a server may turn out not to take. It is then left out for the rest of the run. */
export type Feature = "schema" | "effort" | "token-field" | "temperature";

/** A question as a provider gets it: its prompt chosen and its pictures read. */
export interface Turn {
  system: string;
  messages: Message[];
  schema?: JsonSchema;
  maxTokens: number;
  without: ReadonlySet<Feature>;
}

export interface Reply {
  text: string;
  stop: Answer["stop"];
  /** The provider's reason for a refusal. */
  reason?: string;
  model?: string;
  tokens?: Tokens;
}

export const isText = (part: string | StoredImage) => typeof part === "string";

export function textOf({ parts }: Message): string {
  return parts.filter(isText).join("\n\n");
}

export function imagesOf(...messages: Message[]): StoredImage[] {
  return messages.flatMap(({ parts }) => parts.filter((part) => typeof part !== "string"));
}

export function base64({ bytes }: StoredImage): string {
  return bytes.toString("base64");
}

/** The system prompt, for a model that is shown the schema in no other way. */
export function systemWithSchema({ system, schema }: Turn): string {
  if (!schema) return system;
  const demand = `Reply with JSON that fits this JSON Schema, and nothing else:\n${JSON.stringify(schema)}`;
  return system ? `${system}\n\n${demand}` : demand;
}
