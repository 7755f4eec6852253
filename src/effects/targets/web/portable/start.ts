import { existsSync } from "node:fs";
import type { Browser, BrowserType, LaunchOptions } from "playwright-core";
import { messageOf, Refusal } from "../../../../model/errors.js";
import { takeCustody } from "../../../scenario/custody.js";
import { firstLine, type Connection } from "../connect.js";
import { findFirefox } from "../find-browser.js";
import { ignore } from "../waiting.js";

/** What Playwright's own preferences leave on of Firefox's background networking. */
const quietFirefox = {
  "app.normandy.enabled": false,
  "browser.region.network.url": "",
  "browser.region.update.enabled": false,
  "browser.safebrowsing.provider.mozilla.updateURL": "",
  "browser.topsites.contile.enabled": false,
  "dom.push.connection.enabled": false,
  "extensions.blocklist.enabled": false,
  "extensions.systemAddon.update.enabled": false,
  "general.smoothScroll": false,
  "media.gmp-manager.url": "data:,",
  "network.captive-portal-service.enabled": false,
  "network.dns.disablePrefetch": true,
  "network.trr.mode": 5,
  "services.settings.server": "data:,#remote-settings-dummy/v1",
};

/** Starts Playwright's own build of Firefox or WebKit, or else a stock Firefox. */
export async function startPortable(
  type: BrowserType,
  path: string | undefined,
  options: LaunchOptions,
): Promise<Connection> {
  const name = type.name();
  const own = type.executablePath();
  const isOwn = (!path || path === own) && existsSync(own);
  const program = isOwn ? own : name === "firefox" ? findFirefox(path) : undefined;
  if (!program) throw new Refusal(missingAdvice(name, path));
  try {
    return {
      browser: await (isOwn ? type.launch(options) : startStockFirefox(type, program, options)),
      program,
    };
  } catch (error) {
    const fix = isOwn
      ? `It may lack libraries: run npx playwright-core install-deps ${name}.`
      : "Check that it runs by itself, or set firefoxPath (REPRISE_FIREFOX_PATH) to a newer one.";
    throw new Refusal(`The browser at ${program} did not start (${firstLine(error)}). ${fix}`);
  }
}

function missingAdvice(name: string, path: string | undefined): string {
  if (name === "webkit")
    return "WebKit is not installed. Only Playwright's own build can be driven: run npx playwright-core install --with-deps webkit.";
  return (
    `${path ? `There is no Firefox at ${path}.` : "No Firefox was found."} Install one (apt install firefox-esr, ` +
    "brew install --cask firefox, or npx playwright-core install firefox), or set firefoxPath (REPRISE_FIREFOX_PATH) to its program."
  );
}

async function startStockFirefox(
  type: BrowserType,
  executablePath: string,
  options: LaunchOptions,
): Promise<Browser> {
  // It is reached by a socket and not a pipe, so it would not notice if this process were killed.
  const custody = takeCustody();
  const release = () => void custody.end(0).catch(ignore);
  try {
    const browser = await type.launch({
      ...{ ...options, executablePath, channel: "moz-firefox", firefoxUserPrefs: quietFirefox },
      // Without that variable a release ignores the preference for its settings server.
      env: { ...process.env, ...custody.env, MOZ_REMOTE_SETTINGS_DEVTOOLS: "1" },
    });
    forgiveColourScheme(browser);
    return browser.on("disconnected", release);
  } catch (error) {
    release();
    throw error;
  }
}

interface Internals {
  _connection?: {
    toImpl?(browser: Browser): {
      _browserSession?: { send: (method: string, params: unknown) => Promise<unknown> };
    };
  };
}

/**
 * Playwright sets the colour scheme of each context by a command that Firefox 153 does not know yet, and no
 * option leaves it out. This is the one place that reaches past its API.
 */
function forgiveColourScheme(browser: Browser): void {
  const session = (browser as Internals)._connection?.toImpl?.(browser)._browserSession;
  if (!session) return;
  const send = session.send.bind(session);
  session.send = (method, params) =>
    send(method, params).catch((error: unknown) => {
      if (method !== "emulation.setMediaFeaturesOverride" || !messageOf(error).includes("unknown command"))
        throw error;
      return {};
    });
}
