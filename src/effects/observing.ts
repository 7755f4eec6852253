import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { screenId } from "../journal/writer.js";
import type { EffectOf } from "../model/effect.js";
import type { Device } from "./device.js";
import type { FrameKeeper } from "./frame-keeper.js";
import type { GatewayOptions, Performed } from "./gateway-types.js";
import { locate } from "./locating.js";

const POLL_MS = 40;

interface Observing extends Pick<GatewayOptions, "vault" | "natives" | "readsByOcr"> {
  /** Absent where frames are not kept. */
  keeper?: FrameKeeper;
}

/** Reads a device's screen, until it is another if that is asked for, and masks it. */
export function observe(
  effect: EffectOf<"observe">,
  device: Device,
  { vault, natives, readsByOcr, keeper }: Observing,
  signal: AbortSignal,
): Promise<Performed> {
  const { settleMs, until, source: asked, locate: sought } = effect;
  if (sought) return device.alone(signal, () => locate({ ...effect, locate: sought }, device, vault, signal));
  const source = (asked === "vision" ? undefined : asked) ?? (readsByOcr ? "ocr" : undefined);
  const start = performance.now();
  return device.alone(signal, async () => {
    for (;;) {
      if (until) await sleep(Math.min(POLL_MS, until.waitMs), undefined, { signal });
      const read = await device.read(settleMs, { source, window: effect.window }, signal);
      const plain = vault.maskScreen(read);
      const described = asked === "vision" ? device.described : undefined;
      const screen = described
        ? vault.maskScreen(await described.over(plain, () => device.target.capture(signal)))
        : plain;
      const [id, now] = [screenId(screen), performance.now()];
      const elapsedMs = Math.ceil(now - start);
      if (until?.unlike === id && elapsedMs < until.waitMs) continue;
      device.screen = plain;
      const picture = keeper && natives.pictureOf(read);
      if (picture) keeper.keep(id, () => nextTurn(picture));
      const ocr = screen.source === "ocr" || screen.joined ? natives.takeOcrFacts() : undefined;
      const shownAt = device.target.shownAt ?? now - (ocr?.ms ?? 0);
      const sinceActionMs = device.actedAt && Math.max(Math.round(shownAt - device.actedAt), 0);
      const value = { type: "observe", screen: id, elapsedMs, sinceActionMs, ocr } as const;
      return { result: { status: "ok", value }, seen: { id, screen } };
    }
  });
}
