import type { StoredImage } from "../../journal/frames.js";
import type { Answer, Ask } from "../../model/ask.js";
import { isObject } from "../../model/json.js";
import { soundsSecret } from "../../model/secret.js";
import { quote } from "../../model/text.js";
import type { Agent, Prompt } from "./agent.js";
import { Fault } from "./failure.js";
import { Inquiry, tokensIn, type Surroundings, type Tokens } from "./inquiry.js";
import type { Sampler } from "./sampler.js";
import { structureOf, type Structure } from "./structure.js";
import {
  imagesOf,
  systemWithSchema,
  textOf,
  type Feature,
  type Message,
  type Reply,
  type Turn,
} from "./turn.js";

/** About what a screenshot costs. */
const TOKENS_AN_IMAGE = 1500;

/** How a server's complaint names each thing that it can do without. */
const complaints: [Feature, RegExp][] = [
  ["token-field", /max_completion_tokens/],
  ["temperature", /\btemperature\b/i],
  ["effort", /\beffort\b/i],
  ["schema", /schema|response_format|output_config|grammar|ChatRequest\.format|GenerateRequest\.format/i],
];

export interface Conversation extends Surroundings {
  agent: Agent;
  prompt: Prompt | undefined;
  frame: (name: string) => StoredImage;
  sampler: Sampler | undefined;
  /** What this agent's server has refused before. It grows. */
  without: Set<Feature>;
}

/** Asks until the reply has the form that was asked for, or the repairs are spent. */
export async function converse(ask: Ask, conversation: Conversation): Promise<Answer> {
  const { agent, prompt, frame, without } = conversation;
  const inquiry = new Inquiry(`The agent ${quote(agent.name)}`, agent, keysOf(agent), conversation);
  const structure = structureOf(ask);
  const system = prompt?.text ?? ask.system;
  const maxTokens = ask.maxTokens ?? agent.maxTokens;
  const messages = ask.messages.map((message) => withPictures(message, frame));
  const turn: Turn = { system, messages, schema: structure?.schema, maxTokens, without };
  for (let repairs = ask.repairs ?? 1; ; repairs--) {
    const reply = await inquiry.persist(() => sendAdapting(turn, conversation, inquiry));
    inquiry.count(reply.tokens, () => guessTokens(turn, reply));
    const { wrong, ...read } = readReply(reply, structure);
    if (wrong && repairs > 0) {
      turn.system = `${system}\n\nYour last reply could not be used: ${wrong}. Answer again.`;
      continue;
    }
    const stop = wrong ? "malformed" : reply.stop;
    const limitPlace = ask.maxTokens ? undefined : agent.maxTokensPlace;
    const problems = {
      done: undefined,
      malformed: `gave a reply that cannot be used: ${wrong}. A more capable model may do better.`,
      "cut-off": `was cut off, with a limit of ${maxTokens} tokens.${limitPlace ? ` Raise ${limitPlace}.` : ""}`,
      refused: `declined to answer${reply.reason ? `: ${quote(inquiry.mask(reply.reason))}` : ""}. Reword the task, or use another model.`,
    };
    const problem = problems[stop] && `${inquiry.who} ${problems[stop]}`;
    const said = masked({ ...read, problem, model: reply.model || agent.model }, inquiry);
    return { stop, ...said, agent: agent.name, prompt: prompt?.file, usage: inquiry.usage };
  }
}

function keysOf(agent: Agent): string[] {
  if (agent.provider === "sampling") return [];
  if (agent.provider !== "command") return agent.key ? [agent.key.value] : [];
  // A command has the whole environment to repeat. PWD only sounds secret.
  return Object.entries(agent.env).flatMap(([name, value]) =>
    value && name !== "PWD" && soundsSecret(name) ? [value] : [],
  );
}

/** Providers refuse a blank text, and a message with nothing in it. */
function withPictures(message: Ask["messages"][number], frame: Conversation["frame"]): Message {
  const parts = (
    message.role === "assistant"
      ? [message.text]
      : message.parts.map((part) => (part.type === "text" ? part.text : frame(part.frame)))
  ).filter((part) => typeof part !== "string" || part.trim());
  return { role: message.role, parts: parts.length > 0 ? parts : ["(nothing)"] };
}

/** Where a server names something optional as the reason for refusing, sends the question again without it. */
async function sendAdapting(turn: Turn, conversation: Conversation, inquiry: Inquiry): Promise<Reply> {
  try {
    return await send(turn, conversation, inquiry);
  } catch (error) {
    const { httpStatus, said = "" } = error instanceof Fault ? error.facts : {};
    const [feature] = complaints.find(([name, words]) => !turn.without.has(name) && words.test(said)) ?? [];
    if (!feature || (httpStatus !== 400 && httpStatus !== 422)) throw error;
    conversation.without.add(feature);
    return sendAdapting(turn, conversation, inquiry).catch((again: unknown) => {
      // That was not the cause, so later questions should have it.
      conversation.without.delete(feature);
      throw again;
    });
  }
}

async function send(turn: Turn, { agent, sampler }: Conversation, inquiry: Inquiry): Promise<Reply> {
  switch (agent.provider) {
    case "anthropic":
      return (await import("./anthropic.js")).askAnthropic(agent, turn, inquiry);
    case "openai":
    case "embacle":
      return (await import("./openai.js")).askOpenAi(agent, turn, inquiry);
    case "ollama":
      return (await import("./ollama.js")).askOllama(agent, turn, inquiry);
    case "command":
      return (await import("./command.js")).askCommand(agent, turn, inquiry);
    case "sampling":
      return (await import("./sampling.js")).askClient(agent, turn, inquiry, sampler);
  }
}

type Read = Pick<Answer, "text" | "value" | "call"> & { wrong?: string };

/** Only a whole reply is read: one that was cut off can still be valid JSON. */
function readReply({ text, stop }: Reply, structure: Structure | undefined): Read {
  if (stop === "malformed") return { text, wrong: "it does not fit the schema" };
  if (stop !== "done") return { text };
  if (!text.trim()) return { text, wrong: "it is empty" };
  const reading = structure?.read(text) ?? { text };
  return "wrong" in reading ? { text, ...reading } : reading;
}

function guessTokens(turn: Turn, { text }: Reply): Tokens {
  const asked = [systemWithSchema(turn), ...turn.messages.map(textOf)].join("");
  return {
    input: tokensIn(asked) + imagesOf(...turn.messages).length * TOKENS_AN_IMAGE,
    output: tokensIn(text),
  };
}

/** A model can read a secret off a picture. The names of tools are ours, and stay. */
function masked<Said extends Read>(said: Said, inquiry: Inquiry): Said {
  const within = <Value>(value: Value): Value => {
    if (typeof value === "string") return inquiry.mask(value) as Value;
    if (Array.isArray(value)) return value.map(within) as Value;
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, within(inner)])) as Value;
  };
  return { ...within(said), call: said.call && { ...said.call, input: within(said.call.input) } };
}
