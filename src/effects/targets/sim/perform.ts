import type { PlainAction } from "../../../model/action.js";
import type { ActReport } from "../target.js";
import type { Scene } from "./layout/scene.js";
import { appNamed, frontApp, goHome, openAddress, openApp, quitApp, type Phone } from "./phone.js";
import { goBack } from "./session.js";
import { scroll, swipe, tap } from "./touch.js";
import { pressKey, typeText } from "./typing.js";

/** Applies an action to `phone.state`, of which `scene` is the layout. */
export function perform(phone: Phone, scene: Scene, action: PlainAction): ActReport {
  switch (action.kind) {
    case "tap":
      return reportOf(tap(phone, scene, action.at));
    case "type":
      return reportOf(typeText(phone, action.text));
    case "key":
      return reportOf(pressKey(phone, action.key, action.modifiers));
    case "swipe":
      swipe(phone, scene, action.from, action.to);
      break;
    case "scroll":
      scroll(phone, scene, action.direction);
      break;
    case "launch":
      openApp(phone, appNamed(phone, action.name));
      break;
    case "reset":
      quitApp(phone, appNamed(phone, action.name));
      goHome(phone);
      break;
    case "open":
      openAddress(phone, action.url);
      break;
    case "back": {
      const running = frontApp(phone);
      if (running) goBack(running);
      break;
    }
    case "home":
      goHome(phone);
  }
  phone.state.allSelected = undefined;
  return {};
}

function reportOf(secure: boolean): ActReport {
  return secure ? { secure } : {};
}
