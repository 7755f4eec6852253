import type { DesktopSpec, IphoneSpec, TargetHost, WindowSpec } from "../target.js";
import { AppWindow, WholeDesktop } from "./app-window.js";
import { computer } from "./computer.js";
import { Mirroring } from "./mirroring.js";
import { phone } from "./phone.js";
import { PixelTarget } from "./pixel-target.js";

/** The targets that are pixels on a desktop, touched by posted events. */
export function createWindowTarget(
  spec: IphoneSpec | WindowSpec | DesktopSpec,
  host: TargetHost,
): PixelTarget {
  if (spec.type === "iphone")
    return new PixelTarget(host, new Mirroring(spec, host), phone(spec), spec.timing);
  const surface = spec.type === "window" ? new AppWindow(spec) : new WholeDesktop(host);
  return new PixelTarget(host, surface, computer(spec.timing), spec.timing);
}
