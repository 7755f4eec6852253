import type { GatewayOptions } from "../effects/gateway-types.js";
import { Gateway } from "../effects/gateway.js";
import type { Sampler } from "../effects/models/sampler.js";
import { Natives } from "../effects/natives.js";
import { AgentCatalog } from "./config/agents.js";
import { checkGuestTarget } from "./config/guests.js";
import type { Setup } from "./setup.js";

type SessionParts = Pick<
  GatewayOptions,
  "journal" | "vault" | "openTarget" | "turns" | "stage" | "frameCap"
> & { warn: (text: string) => void };

/** A run's gateway, as the user's settings and rules have it. */
export function gatewayFor(setup: Setup, parts: SessionParts, sampler: () => Sampler | undefined): Gateway {
  const { places, targets, policy, skills, env, settings, native } = setup;
  return new Gateway({
    ...parts,
    policy,
    skills,
    env,
    natives: new Natives(native),
    readsByOcr: settings.screenDescriberMode === "ocr",
    specOf: (name) => {
      if (setup.isGuest) checkGuestTarget(name, targets.specOf(name), places, env);
      return targets.specOf(name);
    },
    phoneName: () => targets.phoneName(),
    locks: places.locks,
    timeLimitMs: settings.effectTimeoutSeconds * 1000,
    saveFrames: settings.saveFrames,
    exploring: {
      locale: settings.deviceLocale ?? (env.LC_ALL || env.LANG),
      mostUnclassified: settings.calibrationStrict ? settings.calibrationUnclassifiedThreshold : undefined,
    },
    models: {
      catalog: new AgentCatalog(places, env, settings, parts.warn),
      sampler,
      imageWidth: settings.visionImageWidth,
    },
  });
}
