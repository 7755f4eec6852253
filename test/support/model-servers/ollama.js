import { z } from "zod";
import { checked, messageOf, pictureIn } from "./rules.js";

const images = z.array(z.string()).default([]);
const common = {
  model: z.string().min(1),
  stream: z.literal(false, "this server does not stream, as Ollama would"),
  format: z.union([z.literal("json"), z.looseObject({})]).optional(),
  options: z.strictObject({ num_predict: z.int(), temperature: z.number().optional() }).optional(),
};
const generateSchema = z.strictObject({
  ...common,
  prompt: z.string().min(1),
  system: z.string().optional(),
  images,
});
const chatSchema = z.strictObject({
  ...common,
  messages: z.array(
    z.strictObject({ role: z.enum(["system", "user", "assistant"]), content: z.string(), images }),
  ),
});

async function requestOf({ model, format, options }, system, messages) {
  const read = ({ role, content, images }) =>
    messageOf(role, [content, ...images.map((data) => pictureIn(data))]);
  return {
    model,
    system,
    schema: format,
    maxTokens: options?.num_predict,
    messages: await Promise.all(messages.map(read)),
  };
}

const protocol = (read, wrap) => ({
  read,
  write: ({ text, stop }, { model }, { input, output }) => ({
    model,
    created_at: "2026-01-01T00:00:00Z",
    ...wrap(text),
    done: true,
    done_reason: stop === "cut-off" ? "length" : "stop",
    prompt_eval_count: input,
    eval_count: output,
  }),
  error: (status, error) => ({ error }),
});

export const ollamaGenerate = protocol(
  (body) => {
    const { prompt, system, images } = checked(generateSchema, body);
    return requestOf(body, system, [{ role: "user", content: prompt, images }]);
  },
  (response) => ({ response }),
);

export const ollamaChat = protocol(
  (body) => {
    const { messages } = checked(chatSchema, body);
    const system = messages.find(({ role }) => role === "system");
    return requestOf(
      body,
      system?.content,
      messages.filter((message) => message !== system),
    );
  },
  (content) => ({ message: { role: "assistant", content } }),
);
