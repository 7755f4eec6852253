/** What the configuration tells the port. These hold keys, so none of them is ever journaled. */

export interface Proxy {
  url: string;
  /** Hosts that are reached directly, in the form of NO_PROXY. */
  bypass: string;
}

export interface Patience {
  /** Of one attempt. */
  timeoutMs: number;
  /** The setting that holds it, for messages. */
  timeoutSetting: string;
  retries: number;
}

export interface Endpoint extends Patience {
  url: string;
  /** `place` is the variable or file that holds it. */
  key?: { value: string; place: string };
  proxy?: Proxy;
  /** What to do when nothing answers there, when the model is unknown, and when a key is asked for. */
  fixes: { unreachable: string; unknownModel: string; noKey: string };
}

interface Common extends Patience {
  name: string;
  model: string;
  maxTokens: number;
  /** Where `maxTokens` is raised. */
  maxTokensPlace: string;
}

export interface HttpAgent extends Common, Endpoint {
  provider: "anthropic" | "openai" | "ollama" | "embacle";
  effort?: string;
  /** Not for Anthropic. Absent: the model's own. */
  temperature?: number;
  /** Ollama's `url` is otherwise a base, which /chat or /generate follows. */
  isWholeUrl?: boolean;
}

export interface CommandAgent extends Common {
  provider: "command";
  command: string;
  args: string[];
  /** A built-in program, whose ways are known. */
  dialect?: "claude" | "copilot";
  /** Absent: an empty folder, so that the program finds none of a project's files. */
  cwd?: string;
  env: Record<string, string | undefined>;
}

export interface SamplingAgent extends Common {
  provider: "sampling";
}

export type Agent = HttpAgent | CommandAgent | SamplingAgent;

export interface Jev extends Endpoint {
  provider: "typesafe" | "openrouter" | "commandcode";
  model: string;
  /** Absent where pictures would be dropped. */
  visionModel?: string;
  headers: Record<string, string>;
}

export interface Prompt {
  text: string;
  file: string;
}

/** Each call reads the files again. They throw `Refusal` or `InputError` with the fix. */
export interface ModelCatalog {
  /** The `agent` setting. */
  readonly chosen: string | undefined;
  agent(name: string, purpose?: string): Agent;
  /** The user's replacement for a built-in system prompt. */
  prompt(purpose: string, agent: string): Prompt | undefined;
  /** Undefined where Jev has no key. */
  jev(): Jev | undefined;
}

export { NO_MODEL, SAMPLING } from "../../model/ask.js";

export const NO_JEV = "Jev has no key. Set TYPESAFE_API_KEY, OPENROUTER_API_KEY or COMMANDCODE_API_KEY.";
