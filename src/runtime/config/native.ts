import { existsSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import type { NativeOptions } from "../../effects/natives.js";
import type { InputTiming } from "../../effects/targets/target.js";
import type { Environment, Places } from "./places.js";
import type { Settings } from "./settings-schema.js";
import { isTrusted } from "./trust.js";

const SESSION_VARIABLES = [
  "AT_SPI_BUS_ADDRESS",
  "DBUS_SESSION_BUS_ADDRESS",
  "XDG_RUNTIME_DIR",
  "WAYLAND_DISPLAY",
  "XDG_SESSION_TYPE",
];

export function timingOf(settings: Settings): InputTiming {
  const ms = (microseconds: number) => microseconds / 1000;
  return {
    clickHold: ms(settings.clickHoldUs),
    doubleTapHold: ms(settings.doubleTapHoldUs),
    doubleTapGap: ms(settings.doubleTapGapUs),
    dragHold: ms(settings.dragModeHoldUs),
    keystroke: ms(settings.keystrokeDelayUs),
    deadKey: ms(settings.deadKeyDelayUs),
    pasteSync: ms(settings.pasteboardSyncUs),
    pasteCommit: ms(settings.pasteCommitUs),
    focusSettle: ms(settings.spaceSwitchSettleUs),
    resume: ms(settings.resumeFromPausedUs),
    framePoll: ms(settings.frameSettlePollUs),
  };
}

export function nativeOptionsOf(settings: Settings, places: Places, env: Environment): NativeOptions {
  const path = (written: string | undefined) => (written ? resolve(places.cwd, written) : undefined);
  return {
    display: env.DISPLAY,
    session: Object.fromEntries(SESSION_VARIABLES.map((name) => [name, env[name]])),
    cache: join(places.home, "native"),
    library: path(settings.nativeLibrary),
    ocr: {
      backend: settings.ocrBackend,
      languages: settings.ocrLanguages,
      fast: settings.ocrRecognitionLevel === "fast",
      correction: settings.ocrLanguageCorrection,
      minImageWidth: settings.ocrMinImageWidth,
      yoloModel: path(settings.yoloModelPath) ?? installedModel(places, env),
      yoloConfidence: settings.yoloConfidenceThreshold,
    },
  };
}

function installedModel(places: Places, env: Environment): string | undefined {
  return places.folders
    .map(({ path, project }) => ({ folder: join(path, "models"), project }))
    .filter(({ folder, project }) => existsSync(folder) && (!project || isTrusted(places, env)))
    .flatMap(({ folder }) =>
      readdirSync(folder)
        .sort()
        .map((name) => join(folder, name)),
    )
    .find((file) => /\.(mlmodelc|mlmodel|mlpackage)$/.test(file));
}
