import { z } from "zod";
import type { HttpAgent } from "./agent.js";
import { bearer, post } from "./http.js";
import type { Inquiry } from "./inquiry.js";
import { base64, imagesOf, systemWithSchema, textOf, type Reply, type Turn } from "./turn.js";

const replySchema = z
  .object({
    model: z.string().optional(),
    response: z.string().optional(),
    message: z.object({ content: z.string() }).optional(),
    // As its own /v1 and some stand-ins answer.
    choices: z.array(z.object({ message: z.object({ content: z.string() }) })).optional(),
    done: z.literal(true).optional(),
    done_reason: z.string().optional(),
    prompt_eval_count: z.number().default(0),
    eval_count: z.number().default(0),
  })
  .refine(
    ({ response, message, choices }) => response !== undefined || message || choices?.[0],
    "it has no response",
  );

/** One message goes to /api/generate, as mirroir's do, and a conversation to /api/chat. */
export async function askOllama(agent: HttpAgent, turn: Turn, inquiry: Inquiry): Promise<Reply> {
  const system = systemWithSchema(turn);
  const messages = turn.messages.map((message) => {
    const images = imagesOf(message).map(base64);
    return { role: message.role, content: textOf(message), images: images.length > 0 ? images : undefined };
  });
  const mayGenerate = !agent.isWholeUrl || agent.url.endsWith("/generate");
  const only = mayGenerate && messages.length === 1 && messages[0]?.content ? messages[0] : undefined;
  const body = {
    model: agent.model,
    ...(only
      ? { system, prompt: only.content, images: only.images }
      : { messages: [{ role: "system", content: system }, ...messages] }),
    stream: false,
    format: turn.without.has("schema") ? undefined : turn.schema,
    options: { num_predict: turn.maxTokens, temperature: agent.temperature },
  };
  const endpoint = agent.isWholeUrl ? agent : { ...agent, url: `${agent.url}/${only ? "generate" : "chat"}` };
  const reply = await post(endpoint, { headers: bearer(agent), body, reply: replySchema }, inquiry);
  return {
    text: reply.response ?? (reply.message ?? reply.choices?.[0]?.message)?.content ?? "",
    stop: reply.done_reason === "length" ? "cut-off" : "done",
    model: reply.model,
    tokens: { input: reply.prompt_eval_count, output: reply.eval_count },
  };
}
