import { ImageTarget } from "./image.js";
import { createSimTarget } from "./sim/index.js";
import type { Target, TargetHost, TargetSpec } from "./target.js";
import { createWebTarget } from "./web/index.js";
import type { KeptBrowsers } from "./web/kept-browsers.js";
import { createWindowTarget } from "./window/index.js";

export function openTarget(spec: TargetSpec, host: TargetHost, browsers?: KeptBrowsers): Target {
  switch (spec.type) {
    case "sim":
      return createSimTarget(spec, host);
    case "web":
      return createWebTarget(spec, host, browsers);
    case "image":
      return new ImageTarget(spec, host);
    case "custom":
      return spec.target;
    default:
      return createWindowTarget(spec, host);
  }
}
