import type { Modifier } from "../../../model/action.js";
import { Refusal } from "../../../model/errors.js";
import { quote } from "../../../model/text.js";
import type { Desktop } from "../../../native/port.js";
import type { IphoneSpec } from "../target.js";
import type { Dialect, Hands } from "./dialect.js";
import { keyed, strike, strokeOf } from "./keys.js";
import { wait } from "./pointer.js";
import { usLayout, type Layout } from "./us-layout.js";

const viewMenu = {
  home: { title: "Home Screen", shortcut: "1" },
  app_switcher: { title: "App Switcher", shortcut: "2" },
  spotlight: { title: "Spotlight", shortcut: "3" },
};

/** All others have the extra key of an ISO keyboard, which iOS and macOS number differently. */
const ansiLayouts = /^(US|ABC$|Australian|Canadian$|Colemak|Dvorak)/;

/** iOS takes physical keys only, and reads them by the phone's own layout. */
export function phone({ layout: layoutName, timing }: IphoneSpec): Dialect {
  async function layout(desktop: Desktop): Promise<Layout> {
    if (layoutName === "" || layoutName === "US") return usLayout;
    const found = await desktop.keyboardLayout(layoutName, { swapIsoKeys: !ansiLayouts.test(layoutName) });
    if (found) return found;
    throw new Refusal(
      `This computer has no keyboard layout ${quote(layoutName)}, so nothing was typed. Choose the phone's with \`reprise configure\`.`,
    );
  }

  function shortcut(key: string, modifiers: Modifier[], keys: Layout) {
    const stroke = strokeOf(key, modifiers, keys) ?? strokeOf(key, modifiers, usLayout);
    return stroke ? strike(stroke) : [];
  }

  /** The whole line is pasted, so that reading back any part of it shows that the paste was not a stale one. */
  async function paste(line: string, keys: Layout, { desktop, post }: Hands): Promise<void> {
    const giveBack = await desktop.lendClipboard(line);
    try {
      await post([
        ...wait(timing.pasteSync),
        ...shortcut("v", ["command"], keys),
        ...wait(timing.pasteCommit),
      ]);
    } finally {
      await giveBack();
    }
  }

  return {
    phone: true,
    cursor: "direct",
    scrollGain: 3,
    commands: [
      "launch",
      "reset",
      "open",
      "back",
      "home",
      "shake",
      "spotlight",
      "app_switcher",
      "set_network",
    ],
    layout,
    modifier: (modifier) => modifier,
    async type(line, hands) {
      const keys = await layout(hands.desktop);
      const events = keyed(line, keys, timing);
      await (events ? hands.post(events) : paste(line, keys, hands));
    },
    async command({ kind }, { desktop, window, post }) {
      if (kind === "shake") {
        // The Mac app takes this shortcut, so the Mac's layout counts.
        await post(shortcut("z", ["control", "command"], (await desktop.keyboardLayout()) ?? usLayout));
      } else if (kind === "home" || kind === "app_switcher" || kind === "spotlight") {
        const { title, shortcut: digit } = viewMenu[kind];
        const pressed =
          window && (await desktop.pressMenu(window.pid, { titles: ["View", title], shortcut: digit }));
        if (!pressed) await post(shortcut(digit, ["command"], usLayout));
      } else {
        return { byHand: true };
      }
      return {};
    },
  };
}
