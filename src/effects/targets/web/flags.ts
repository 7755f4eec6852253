/** Chromium heeds only the last `--disable-features`, so ours must repeat those of Playwright. */
const PLAYWRIGHT_DISABLES = [
  "AimEnabled",
  "AvoidCorsURLLoaderRestartOnRedirect",
  "AvoidUnnecessaryBeforeUnloadCheckSync",
  "DestroyProfileOnBrowserClose",
  "HttpsFirstBalancedModeAutoEnable",
  "HttpsUpgrades",
  "LensOverlay",
  "MediaRouter",
  "NetworkTimeServiceQuerying",
  "OptimizationHints",
  "PaintHolding",
  "PreconnectToSearch",
  "SuppressFullscreenFromUnfocusedView",
  "TcpPortRandomizationWin",
  "ThirdPartyStoragePartitioning",
  "msEdgeUpdateLaunchServicesPreferredVersion",
  "msForceBrowserSignIn",
];

/**
 * Each window would load its address bar's lists as pages, and each document would get a new host.
 * `DeferRendererTasksAfterInput` costs a tap a frame, but must stay on: without that frame a read can come
 * before a dialog's `close` event or a view transition's update.
 */
const COSTLY = [
  "WebUIOmniboxPopup",
  "WebUIOmniboxAimPopup",
  "SpareRendererForSitePerProcess",
  "RenderDocument",
];

/** It would tell Google the shape of every form. */
const TELLING = ["AutofillServerCommunication"];

/** For services that have no switch. Chromium refuses this port before it looks a name up or asks a proxy. */
const NOWHERE = "https://reprise.invalid:0";

/** What is added to Playwright's flags, which already turn off sync and most background networking. */
export const CHROMIUM_FLAGS = [
  "--disable-background-networking",
  "--disable-quic",
  "--disable-smooth-scrolling",
  `--disable-features=${[...PLAYWRIGHT_DISABLES, ...COSTLY, ...TELLING].join(",")}`,
  `--component-updater=url-source=${NOWHERE}`,
  `--gaia-url=${NOWHERE}`,
];
