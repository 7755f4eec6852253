import { frontApp, runningApps, type Phone } from "../phone.js";
import { layOutApp } from "./app.js";
import { layOutHome } from "./home.js";
import type { Scene } from "./scene.js";
import { layOutSpotlight } from "./spotlight.js";
import { layOutSwitcher } from "./switcher.js";

export function layOutPhone(phone: Phone): Scene {
  const { front } = phone.state;
  if (front.kind === "spotlight") return layOutSpotlight(phone.apps, front.query);
  if (front.kind === "switcher") return layOutSwitcher(runningApps(phone), front.card);
  const running = frontApp(phone);
  return running ? layOutApp(running) : layOutHome(phone.apps, front.kind === "home" ? front.page : 0);
}
