import { z } from "zod";
import type { Target as Port } from "../effects/targets/target.js";
import type { PlainAction } from "../model/action.js";
import { Refusal } from "../model/errors.js";
import { firstIssue } from "../model/issues.js";
import { screenSchema, type Screen } from "../model/screen.js";
import type { Action, Target } from "./target.js";

const imageSchema = z.object({ bytes: z.instanceof(Uint8Array), format: z.enum(["png", "jpeg"]) });

/** Puts a user's target behind the port of the built-in ones. */
export function portOver(target: Target): Port {
  const canDo = (action: PlainAction): action is Extract<PlainAction, { kind: Action["kind"] }> =>
    target.actions.some((kind) => kind === action.kind);
  return {
    device: target.device,
    status: () => ({ state: "connected", size: target.size, actions: target.actions }),
    checkHealth: () => Promise.resolve([]),
    async observe(settleMs, signal) {
      // A screen of another shape would make the journal unreadable.
      const parsed = screenSchema.safeParse((await target.observe(settleMs, signal)) satisfies Screen);
      if (parsed.success) return parsed.data;
      throw new Error(`The target's observe() must give a Screen: ${firstIssue(parsed.error)}`);
    },
    async act(action, signal) {
      if (!canDo(action))
        throw new Refusal(
          `This target has no action ${action.kind}. It has: ${target.actions.join(", ") || "none"}.`,
        );
      await target.act(action, signal);
      return {};
    },
    async capture(signal) {
      if (!target.capture) throw new Refusal("This target has no capture(), so it gives no pictures.");
      const parsed = imageSchema.safeParse(await target.capture(signal));
      if (!parsed.success)
        throw new Error(`The target's capture() must give {bytes, format}: ${firstIssue(parsed.error)}`);
      const { bytes, format } = parsed.data;
      const image = { bytes: Buffer.from(bytes), format };
      return { size: target.size, encode: () => Promise.resolve(image) };
    },
    close: async () => target.close?.(),
  };
}
