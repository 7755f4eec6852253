import { Refusal } from "../../../model/errors.js";
import { fold, quote } from "../../../model/text.js";
import type { SimApp } from "../../../skills/app-md/index.js";
import { browser } from "./browser.js";
import { freshSession, type PhoneState } from "./state.js";
import type { RunningApp } from "./values.js";

/** The phone at one moment. An action changes a copy of the state, which a refusal throws away. */
export interface Phone {
  apps: SimApp[];
  state: PhoneState;
  now: number;
  checkApp(name: string): void;
}

/** No installed app can have this name, so one called Safari does not clash with the browser. */
const BROWSER_KEY = "";

const MAX_NAMES_LISTED = 40;

/** Most recent first. A saved state may also hold apps that this process has not installed. */
export function runningApps({ apps, state }: Phone): RunningApp[] {
  return state.running.flatMap((session) => {
    const app = session.app === BROWSER_KEY ? browser : apps.find(({ name }) => name === session.app);
    return app ? [{ app, session }] : [];
  });
}

export function frontApp(phone: Phone): RunningApp | undefined {
  if (phone.state.front.kind !== "app") return undefined;
  const [first] = runningApps(phone);
  return first?.session === phone.state.running[0] ? first : undefined;
}

export function appNamed(phone: Phone, name: string): SimApp {
  const wanted = fold(name);
  const known = [...phone.apps, ...runningApps(phone).map(({ app }) => app)];
  const app =
    known.find((it) => fold(it.name) === wanted) ?? known.find((it) => fold(it.spotlightName) === wanted);
  if (app) return app;
  const names = phone.apps.slice(0, MAX_NAMES_LISTED).map((it) => quote(it.name));
  const rest = phone.apps.length > names.length ? ` and ${phone.apps.length - names.length} more` : "";
  throw new Refusal(
    `No app is named ${quote(name)}. Use the whole name of one of: ${names.join(", ")}${rest}.`,
  );
}

/** Spotlight's hits, best first: a whole name, then the start of one, then any part. */
export function searchApps(apps: SimApp[], query: string): SimApp[] {
  const wanted = fold(query);
  const tests = [
    (name: string) => name === wanted,
    (name: string) => name.startsWith(wanted),
    (name: string) => name.includes(wanted),
  ];
  const hits = tests.flatMap((test) =>
    apps.filter((app) => test(fold(app.name)) || test(fold(app.spotlightName))),
  );
  return [...new Set(hits)];
}

/** The one way to the front, so that no route gets past a blocked app. */
export function openApp(phone: Phone, app: SimApp): RunningApp {
  for (const name of new Set([app.name, app.spotlightName])) phone.checkApp(name);
  const { state } = phone;
  const session = state.running.find((it) => it.app === keyOf(app)) ?? freshSession(keyOf(app), app.root);
  if (frontApp(phone)?.app !== app) bringUp(phone, { kind: "app" });
  state.running = [session, ...state.running.filter((it) => it !== session)];
  return { app, session };
}

export function openAddress(phone: Phone, url: string): void {
  const host = URL.canParse(url) ? new URL(url).hostname : "";
  if (host) phone.checkApp(host);
  openApp(phone, browser).session.values.address = url;
}

export function quitApp({ state }: Phone, app: SimApp): void {
  state.running = state.running.filter((session) => session.app !== keyOf(app));
}

export function goHome(phone: Phone): void {
  bringUp(phone, { kind: "home", page: 0 });
}

export function bringUp(phone: Phone, front: PhoneState["front"]): void {
  const leaving = frontApp(phone);
  if (leaving) leaving.session.focus = undefined;
  phone.state.front = front;
}

function keyOf(app: SimApp): string {
  return app === browser ? BROWSER_KEY : app.name;
}
