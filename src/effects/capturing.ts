import type { FrameStore } from "../journal/frames.js";
import type { EffectOf, EffectValue } from "../model/effect.js";
import type { Device } from "./device.js";
import { renderPicture } from "./pictures.js";

/** Takes a picture of a device, and stores it among the run's frames. */
export async function capture(
  effect: EffectOf<"capture">,
  device: Device,
  frames: FrameStore,
  signal: AbortSignal,
): Promise<EffectValue> {
  const { target } = device;
  const whole = effect.whole && (await device.alone(signal, async () => target.captureWhole?.(signal)));
  if (whole) {
    const { png, pixels, size } = whole;
    const frame = frames.put({ bytes: png, format: "png" });
    return { type: "capture", picture: { frame, pixels, region: { x: 0, y: 0, ...size } } };
  }
  const picture = await device.alone(signal, () => target.capture(signal));
  const { pixels, region, ...image } = await renderPicture(picture, effect);
  return { type: "capture", picture: { frame: frames.put(image), pixels, region } };
}
