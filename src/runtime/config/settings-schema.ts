import { z } from "zod";
import { guardedModelSettings, modelSettings } from "./model-settings.js";
import { remoteSettings } from "./remote.js";

const seconds = z.number().min(0).max(86_400);
const microseconds = (value: number, about: string) =>
  z.number().min(0).max(60e6).default(value).describe(`${about}, in microseconds`);
const gestureMs = z.number().min(1).max(60_000);
const points = z.int().min(200).max(8000);

export const settingsSchema = z.object({
  frameSettleTimeoutUs: microseconds(1_500_000, "The longest wait for the screen to rest after an action"),
  frameSettlePollUs: microseconds(60_000, "How often a window is captured meanwhile"),
  waitForTimeoutSeconds: seconds
    .default(15)
    .describe("How long a wait, or a skill's tap, waits for its label"),
  assertTimeoutSeconds: seconds
    .default(3)
    .describe("How long a check, or a tap in run_steps, waits before it fails"),
  effectTimeoutSeconds: seconds
    .gt(0)
    .default(15)
    .describe("The time limit of each effect, on top of the waiting that it was asked to do"),
  defaultScrollMaxAttempts: z.int().min(0).default(10).describe("How often scroll_to scrolls at most"),
  defaultSwipeDurationMs: gestureMs.default(300).describe("How long a swipe takes"),
  defaultDragDurationMs: gestureMs.default(1000).describe("How long a drag takes"),
  defaultLongPressDurationMs: gestureMs.default(500).describe("How long a long press lasts"),
  swipeDistanceFraction: z
    .number()
    .gt(0)
    .max(1)
    .default(0.3)
    .describe("How much of the window a swipe by direction crosses"),
  explorationMaxDepth: z
    .int()
    .min(0)
    .default(6)
    .describe("How many taps from its first screen the explorer goes"),
  explorationMaxScreens: z.int().min(1).default(30).describe("How many screens it maps"),
  explorationMaxTimeSeconds: seconds.default(300).describe("How long it may take"),
  agentMaxSteps: z
    .int()
    .min(1)
    .default(30)
    .describe("How often the [agent](agent.md) may choose, for a goal or a prose step"),
  agentMaxTokens: z.int().min(1).default(200_000).describe("How many tokens it may spend on one"),
  agentMaxSeconds: seconds.gt(0).default(600).describe("How long one may take"),
  calibrationStrict: z
    .boolean()
    .default(false)
    .describe("It stops if too much of the first screen fits no pattern"),
  calibrationUnclassifiedThreshold: z.number().min(0).max(1).default(0.5).describe("How much that is"),
  deviceLocale: z
    .string()
    .optional()
    .describe(
      "The device's locale, such as fr_CA, which chooses among APP.md files; by default, the computer's",
    ),
  describeScreenOmitScreenshot: z
    .boolean()
    .default(false)
    .describe("Leave the picture out of describe_screen"),
  saveFrames: z.boolean().default(true).describe("Keep a picture of each screen in the run's folder"),
  maxFramesMegabytes: z
    .number()
    .min(0)
    .default(2000)
    .describe("Past this, the oldest frames of all runs are [pruned](runs.md#disk-space); 0 for no cap"),
  snapshotRoot: z
    .string()
    .optional()
    .describe(
      "The folder of Lookin's snapshots, for the [inspector](inspector.md); by default, Lookin's own",
    ),
  screenDescriberMode: z
    .enum(["auto", "ocr", "vision"])
    .default("auto")
    .describe(
      "`ocr` reads every target from its pixels alone; `vision` has a [model](models.md#vision) describe it; `auto` does so where there is no tree and `agent` is set",
    ),
  ocrLanguages: z
    .array(z.string().min(1))
    .min(1)
    .default(["en-US"])
    .describe("The languages on the screen, as tags"),
  ocrBackend: z
    .enum(["auto", "vision", "yolo", "both"])
    .default("auto")
    .describe("Whether text, a model's icons or both are read"),
  ocrRecognitionLevel: z.enum(["accurate", "fast"]).default("accurate").describe("Of Apple's Vision"),
  ocrLanguageCorrection: z.boolean().default(true).describe("Let Apple's Vision correct words"),
  ocrMinImageWidth: z
    .int()
    .min(0)
    .max(4000)
    .default(600)
    .describe("A narrower picture is enlarged for Apple's Vision"),
  yoloModelPath: z
    .string()
    .optional()
    .describe("A CoreML icon detector; by default, the first in a models folder"),
  yoloConfidenceThreshold: z.number().min(0).max(1).default(0.3).describe("Less certain icons are left out"),
  mirroringBundleID: z
    .string()
    .min(1)
    .default("com.apple.ScreenContinuity")
    .describe("The app that shows the phone"),
  keyboardLayout: z
    .string()
    .default("")
    .describe("The phone's hardware keyboard layout, such as Italian; empty for US"),
  settingsAppName: z.string().min(1).default("Settings").describe("What the phone calls its Settings app"),
  keystrokeDelayUs: microseconds(15_000, "Between characters"),
  deadKeyDelayUs: microseconds(30_000, "Between an accent and its letter"),
  clickHoldUs: microseconds(50_000, "How long a tap is down"),
  doubleTapHoldUs: microseconds(50_000, "How long each tap of a double tap is down"),
  doubleTapGapUs: microseconds(50_000, "Between those two"),
  dragModeHoldUs: microseconds(0, "How long a drag is down before it moves"),
  pasteboardSyncUs: microseconds(1_500_000, "For the clipboard to reach the phone"),
  pasteCommitUs: microseconds(250_000, "Before the clipboard is restored"),
  spaceSwitchSettleUs: microseconds(300_000, "After a window is raised"),
  resumeFromPausedUs: microseconds(2_000_000, "The longest wait for each try at resuming"),
  viewWidth: points
    .default(1600)
    .describe("A wider main display is scaled down to this many points on a [desktop](desktop.md)"),
  nativeLibrary: z
    .string()
    .optional()
    .describe("A Swift library that is built already, in place of reprise's own build"),
  browserEngine: z
    .enum(["chromium", "firefox", "webkit"])
    .default("chromium")
    .describe("The [browser](web.md#firefox-and-webkit) of a web target"),
  firefoxPath: z
    .string()
    .optional()
    .describe("Firefox's program; by default, Playwright's build or the first Firefox found"),
  browserPath: z
    .string()
    .optional()
    .describe("Chromium's program; by default, the first Chromium or Chrome found"),
  browserHeadless: z.boolean().optional().describe("By default, true where there is no display"),
  browserWidth: points.default(1280).describe("The page's width in points"),
  browserHeight: points.default(720).describe("The page's height in points"),
  browserScale: z.number().min(1).max(4).default(1).describe("Pixels per point"),
  urlSchemes: z
    .array(z.string().toLowerCase())
    .default(["http", "https"])
    .describe("The kinds of address that the browser may open"),
  httpIdleSeconds: seconds
    .gt(0)
    .default(1800)
    .describe("How long the [HTTP host](http.md) keeps the run of a silent client"),
  ...remoteSettings,
  ...modelSettings,
});

export type Settings = z.infer<typeof settingsSchema>;

/** These start a program, widen a client's reach or remove files, so a project must be trusted to set them. */
export const guardedSettings: (keyof Settings)[] = [
  "browserPath",
  "firefoxPath",
  "nativeLibrary",
  "mirroringBundleID",
  "yoloModelPath",
  "urlSchemes",
  "maxFramesMegabytes",
  ...z.object(remoteSettings).keyof().options,
  ...guardedModelSettings,
];
