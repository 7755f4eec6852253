import { dirname, join } from "node:path";
import type { EffectOf, EffectValue } from "../model/effect.js";
import { clip, quote } from "../model/text.js";
import type { GatewayOptions } from "./gateway-types.js";
import { runChild } from "./models/child.js";
import { Fault } from "./models/failure.js";

const LONGEST_REPLY = 2000;

/** Gives a scene's decider one frame, and returns what it prints. Throws if it fails. */
export async function askDecider(
  { command: sealed, frame, picture, reading, ocr, controls }: EffectOf<"decide">,
  { journal, vault, env, skills, timeLimitMs }: GatewayOptions,
  signal: AbortSignal,
): Promise<EffectValue> {
  const [command = "", ...args] = vault.openCommand(sealed);
  const image = join(dirname(journal.path), "frames", picture);
  const input = { run_id: journal.id, frame, image, reading: reading ?? null, ocr, controls };
  const program = { command, env, cwd: skills.cwd };
  const patience = { timeoutMs: timeLimitMs, timeoutSetting: "effectTimeoutSeconds", retries: 0 };
  try {
    const { code, stdout, stderr } = await runChild(
      { ...program, ...patience },
      args,
      `${JSON.stringify(input)}\n`,
      signal,
    );
    if (code === 0) return { type: "decide", reply: clip(vault.mask(stdout.trim()), LONGEST_REPLY) };
    const said = stderr.trim().split("\n").at(-1);
    throw new Error(`The decider ended with ${code}${said ? `: ${quote(said)}` : ""}.`);
  } catch (error) {
    throw error instanceof Fault ? new Error(`The decider ${error.message}.`) : error;
  }
}
