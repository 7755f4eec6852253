import type { Tuning } from "../../model/job.js";
import type { Settings } from "./settings-schema.js";

/** The settings that the machines read, and that a journal therefore holds. */
export function tuningOf(settings: Settings): Tuning {
  return {
    settleMs: Math.round(settings.frameSettleTimeoutUs / 1000),
    waitMs: Math.round(settings.waitForTimeoutSeconds * 1000),
    assertMs: Math.round(settings.assertTimeoutSeconds * 1000),
    maxScrolls: settings.defaultScrollMaxAttempts,
    swipeMs: settings.defaultSwipeDurationMs,
    swipeFraction: settings.swipeDistanceFraction,
    omitScreenshot: settings.describeScreenOmitScreenshot,
    longPressMs: settings.defaultLongPressDurationMs,
    dragMs: settings.defaultDragDurationMs,
    settingsApp: settings.settingsAppName,
    exploreDepth: settings.explorationMaxDepth,
    exploreScreens: settings.explorationMaxScreens,
    exploreSeconds: settings.explorationMaxTimeSeconds,
    agentSteps: settings.agentMaxSteps,
    agentTokens: settings.agentMaxTokens,
    agentSeconds: settings.agentMaxSeconds,
    vision: ({ vision: "always", ocr: "never", auto: settings.agent.trim() ? "pixels" : "never" } as const)[
      settings.screenDescriberMode
    ],
  };
}
