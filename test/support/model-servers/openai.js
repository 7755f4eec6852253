import { z } from "zod";
import { checked, insist, messageOf, pictureIn, schemasIn } from "./rules.js";

const part = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("text"), text: z.string() }),
  z.strictObject({ type: z.literal("image_url"), image_url: z.strictObject({ url: z.string() }) }),
]);
const message = z.union([
  z.strictObject({ role: z.enum(["system", "developer", "assistant"]), content: z.string() }),
  z.strictObject({ role: z.literal("user"), content: z.union([z.string(), z.array(part).min(1)]) }),
]);
const requestSchema = z.strictObject({
  model: z.string().min(1),
  messages: z.array(message).min(1),
  max_tokens: z.int().min(1).optional(),
  max_completion_tokens: z.int().min(1).optional(),
  temperature: z.number().min(0).max(2).optional(),
  response_format: z
    .strictObject({
      type: z.literal("json_schema"),
      json_schema: z.strictObject({
        name: z.string().regex(/^[\w-]{1,64}$/),
        schema: z.looseObject({ type: z.literal("object") }),
        strict: z.boolean().optional(),
      }),
    })
    .optional(),
});

function partOf({ text, image_url }) {
  if (!image_url) return text;
  const [, format, data] = /^data:image\/(png|jpeg|gif|webp);base64,(.*)$/.exec(image_url.url) ?? [];
  insist(data, "Invalid image URL: expected a base64 data URL with an image MIME type.");
  return pictureIn(data, format);
}

/** OpenAI's Chat Completions, which embacle's server speaks too. */
export const openai = {
  async read(body, headers, key) {
    insist(!key || headers.authorization === `Bearer ${key}`, "Incorrect API key provided.", 401);
    const { model, messages, max_tokens, max_completion_tokens, response_format } = checked(
      requestSchema,
      body,
    );
    insist(
      !max_tokens || !/^(gpt-5|o\d)/.test(model),
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    );
    const { schema, strict } = response_format?.json_schema ?? {};
    for (const { type, properties = {}, required = [], additionalProperties, oneOf } of strict
      ? schemasIn(schema)
      : []) {
      const closed =
        additionalProperties === false && Object.keys(properties).every((name) => required.includes(name));
      insist(!oneOf && (type !== "object" || closed), "Invalid schema for response_format.");
    }
    const read = ({ role, content }) =>
      messageOf(role, Array.isArray(content) ? content.map(partOf) : [content]);
    return {
      model,
      system: messages.find(({ role }) => role === "system")?.content,
      schema,
      maxTokens: max_completion_tokens ?? max_tokens,
      messages: await Promise.all(messages.filter(({ role }) => role !== "system").map(read)),
    };
  },

  write: ({ text, stop }, { model }, { input, output }) => ({
    id: "chatcmpl-1",
    object: "chat.completion",
    created: 1,
    model,
    choices: [
      {
        index: 0,
        message: {
          role: "assistant",
          content: stop === "refused" ? null : text,
          refusal: stop === "refused" ? text : null,
        },
        finish_reason: stop === "cut-off" ? "length" : "stop",
      },
    ],
    usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
  }),

  error: (status, message) => ({
    error: {
      message,
      type: status < 500 ? "invalid_request_error" : "server_error",
      param: null,
      code: null,
    },
  }),
};
