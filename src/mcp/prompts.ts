import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import {
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  McpError,
} from "@modelcontextprotocol/sdk/types.js";
import { listedSkills } from "../effects/skills/catalogue.js";
import { readSkill } from "../effects/skills/read.js";
import { soundsSecret } from "../model/secret.js";
import { clip } from "../model/text.js";
import type { Setup } from "../runtime/setup.js";
import { skillText } from "../runtime/skill-desk.js";
import { firstNeedingModel } from "../skills/needs-model.js";
import { inspectPrompt, inspectPrompts } from "./inspect-prompts.js";

/** Offers each skill as a prompt, after the inspector's own. Its variables are the arguments, but for secrets, which a model should not see. */
export function offerPrompts(server: Server, { skills, env, toolsets, isGuest }: Setup): void {
  const offered = () => (isGuest ? [] : listedSkills(skills));
  const inspects = toolsets.includes("inspect");
  server.setRequestHandler(ListPromptsRequestSchema, () => ({
    prompts: [
      ...(inspects ? inspectPrompts : []),
      ...offered().map(({ name, description, variables }) => ({
        name,
        description: clip(description, 300),
        arguments: variables
          .filter((variable) => !soundsSecret(variable.name))
          .map((variable) => ({
            name: variable.name,
            required: variable.required && env[variable.name] === undefined,
          })),
      })),
    ],
  }));
  server.setRequestHandler(GetPromptRequestSchema, ({ params: { name, arguments: given = {} } }) => {
    const guide = inspects ? inspectPrompt(name, given) : undefined;
    if (guide) return guide;
    const listing = offered().find((skill) => skill.name === name);
    if (!listing) throw new McpError(ErrorCode.InvalidParams, `There is no skill ${JSON.stringify(name)}.`);
    const file = readSkill(listing.path, true);
    const vars = Object.fromEntries(
      Object.entries(given).filter(([key, value]) => value !== "" && !soundsSecret(key)),
    );
    const lead = firstNeedingModel(file.steps)
      ? "Follow this skill with the reprise tools, step by step. Some of its steps need your judgement."
      : `Play this skill by calling run_skill with ${JSON.stringify({ name, vars })}. If it fails, say where and why.`;
    return {
      messages: [
        { role: "user", content: { type: "text", text: `${lead}\n\n${skillText(file, vars, env)}` } },
      ],
    };
  });
}
