import { plainElement, type SimApp, type SimScreen } from "../../../skills/app-md/index.js";

const page: SimScreen = {
  id: "page",
  title: "Safari",
  elements: [
    { ...plainElement("text", "No network", 1), style: "title" },
    plainElement("text", "The simulator has no network, so this page was not loaded:", 2),
    plainElement("text", "{address}", 3),
    { ...plainElement("text", "Use the web target to open real pages.", 4), style: "note" },
  ],
};

/** What opening an address brings up. It has no icon on the home screen. */
export const browser: SimApp = {
  name: "Safari",
  spotlightName: "Safari",
  icon: { glyph: "globe", colour: "blue" },
  root: page.id,
  tabStyle: "labels",
  screens: new Map([[page.id, page]]),
  dialogs: new Map(),
  obstacles: [],
  variables: new Map([["address", ""]]),
  warnings: [],
};
