import { z } from "zod";
import type { HttpAgent } from "./agent.js";
import { Fault } from "./failure.js";
import { bearer, post } from "./http.js";
import type { Inquiry } from "./inquiry.js";
import { enforceable, requiresAll } from "./schemas.js";
import {
  base64,
  imagesOf,
  isText,
  systemWithSchema,
  textOf,
  type Message,
  type Reply,
  type Turn,
} from "./turn.js";

const choiceSchema = z.object({
  message: z.object({
    content: z.union([z.string(), z.array(z.object({ text: z.string().optional() }))]).nullish(),
    refusal: z.string().nullish(),
  }),
  finish_reason: z.string().nullish(),
});

const replySchema = z.object({
  model: z.string().optional(),
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: z.object({ prompt_tokens: z.number().nullish(), completion_tokens: z.number().nullish() }).nullish(),
});

/** Chat Completions, as OpenAI, compatible servers and embacle speak it. */
export async function askOpenAi(agent: HttpAgent, turn: Turn, inquiry: Inquiry): Promise<Reply> {
  const isOpenAi = new URL(agent.url).hostname === "api.openai.com";
  // embacle hands the prompt to a command-line program, which no schema can bind.
  const enforces = agent.provider === "openai" && !turn.without.has("schema");
  const schema = turn.schema && enforces ? enforceable(turn.schema) : undefined;
  // Other servers may bind the reply to the schema without showing it to the model.
  const system = schema && isOpenAi ? turn.system : systemWithSchema(turn);
  // OpenAI's reasoning models refuse the old name, and many other servers pass over the new one.
  const limit = isOpenAi === turn.without.has("token-field") ? "max_tokens" : "max_completion_tokens";
  const body = {
    model: agent.model,
    [limit]: turn.maxTokens,
    temperature: turn.without.has("temperature") ? undefined : agent.temperature,
    messages: [...(system ? [{ role: "system", content: system }] : []), ...turn.messages.map(wireMessage)],
    response_format: schema && {
      type: "json_schema",
      json_schema: { name: "answer", schema, strict: requiresAll(schema) },
    },
  };
  const { model, choices, usage } = await post(
    agent,
    { headers: bearer(agent), body, reply: replySchema },
    inquiry,
  );
  const [{ message, finish_reason: finish }] = choices;
  // OpenRouter's way to report a fault that came after its status line.
  if (finish === "error")
    throw new Fault("failed in the middle of its reply", "Try again later.", { passing: true });
  const content = message.content ?? "";
  return {
    text: typeof content === "string" ? content : content.map(({ text = "" }) => text).join(""),
    stop:
      message.refusal || finish === "content_filter" ? "refused" : finish === "length" ? "cut-off" : "done",
    reason: message.refusal ?? undefined,
    model,
    tokens: { input: usage?.prompt_tokens ?? 0, output: usage?.completion_tokens ?? 0 },
  };
}

function wireMessage(message: Message): object {
  if (imagesOf(message).length === 0) return { role: message.role, content: textOf(message) };
  const content = message.parts.map((part) =>
    isText(part)
      ? { type: "text", text: part }
      : { type: "image_url", image_url: { url: `data:image/${part.format};base64,${base64(part)}` } },
  );
  return { role: message.role, content };
}
