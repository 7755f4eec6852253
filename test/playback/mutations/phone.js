import { pictureOf } from "../../../dist/effects/bitmaps.js";
import { layOutPhone } from "../../../dist/effects/targets/sim/layout/index.js";
import { intentAt, readScene } from "../../../dist/effects/targets/sim/layout/scene.js";
import { perform } from "../../../dist/effects/targets/sim/perform.js";
import { frontApp, runningApps } from "../../../dist/effects/targets/sim/phone.js";
import { catchUp } from "../../../dist/effects/targets/sim/session.js";
import { freshState } from "../../../dist/effects/targets/sim/state.js";
import { Eyes } from "../../../dist/effects/targets/window/eyes.js";
import { parseSimApp } from "../../../dist/skills/app-md/index.js";
import { describeApp } from "./apps.js";
import { marked, pixelsOf, zoomed } from "./display.js";

const POLL_MS = 20;

/** A generated app on the simulator. It keeps its own record of what was hit, and never says that it is busy. */
export class Phone {
  /** `{ id, at }` for each tap. */
  hits = [];
  #state = freshState();
  #drawn = new Map();

  constructor(app) {
    const { text, ids } = describeApp(app);
    this.apps = [parseSimApp(text, "APP.md")];
    this.ids = ids;
    this.display = { zoom: 1, ...app.display };
  }

  act(action) {
    const { phone, scene } = this.#now();
    if (action.kind !== "tap") return perform(phone, scene, action);
    const at = { x: action.at.x / this.display.zoom, y: action.at.y / this.display.zoom };
    const intent = intentAt(scene, at);
    this.hits.push({ id: this.ids.get(intent?.control?.line) ?? intent?.kind ?? "nothing", at: action.at });
    return at.x < 390 && at.y < 844 ? perform(phone, scene, { ...action, at }) : {};
  }

  screen() {
    const screen = readScene(this.#now().scene);
    screen.elements[0].text = this.display.clock ?? screen.elements[0].text;
    return zoomed(screen, this.display.zoom);
  }

  async shot() {
    const screen = this.screen();
    const key = JSON.stringify(screen);
    if (!this.#drawn.has(key)) this.#drawn.set(key, pixelsOf(this.#now().scene, this.display));
    return { bitmap: await this.#drawn.get(key), size: screen.size, app: screen.app };
  }

  /** A Target that has the phone's tree, or only its pixels, which it watches as a real window's are watched. */
  target({ natives }, source) {
    const frame = ({ size }) => ({ size, phone: true });
    const eyes = new Eyes(
      () => this.shot(),
      (shot, signal) => natives.read(shot.bitmap, frame(shot), signal),
      POLL_MS,
      () => natives.recollection && ((shot) => natives.recollection.match(shot.bitmap, frame(shot))),
    );
    return {
      opaque: source === "ocr",
      status: () => ({ state: "connected", size: this.screen().size, actions: ["launch", "tap"] }),
      observe: async (settleMs, signal) => (source === "ocr" ? eyes.look(settleMs, signal) : this.screen()),
      act: async (action) => {
        eyes.noteAction();
        return this.act(action);
      },
      capture: () => this.shot().then(({ bitmap, size }) => pictureOf(bitmap, size)),
      close: async () => {},
    };
  }

  #now() {
    const phone = { apps: this.apps, state: this.#state, now: Date.now(), checkApp() {} };
    for (const running of runningApps(phone)) catchUp(running, phone.now);
    const isBusy = frontApp(phone)?.session.pending.length > 0;
    return { phone, scene: marked(layOutPhone(phone), this.display, isBusy) };
  }
}
