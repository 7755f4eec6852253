import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openTarget } from "../../src/effects/targets/open.js";
import { Session } from "../../src/runtime/session.js";
import { loadSetup } from "../../src/runtime/setup.js";
import { toolNamed } from "../../src/tools/index.js";
import { quickBrowser } from "./browser.js";

/** A session in this process, for tests that make many runs and do not concern the protocol. */
export function sessionIn(space, target = "sim", authority = "yolo") {
  const env = { REPRISE_SAVE_FRAMES: "false", ...space.env };
  env.REPRISE_BROWSER_PATH ||= quickBrowser();
  const session = new Session(loadSetup({ cwd: space.cwd, env, authority, target }), "serve");
  return {
    call: (name, args = {}, options = {}) => session.call(toolNamed(name), args, options),
    /** Ends the run, and gives the path of its events. */
    async end() {
      await session.close();
      return join(space.home, "journal", session.runId, "events.jsonl");
    },
  };
}

/** Makes the calls, each a label to tap or [tool, arguments], and gives the path of the run's events. */
export async function record(space, calls, target = "sim") {
  const session = sessionIn(space, target);
  for (const call of calls)
    await session.call(...(typeof call === "string" ? ["tap", { text: call }] : call));
  return session.end();
}

export const launch = (name) => ["launch_app", { name }];
export const type = (text, secret = undefined) => ["type_text", { text, secret }];
export const look = ["describe_screen", { omit_screenshot: true }];
export const back = ["press_back", {}];
export const enter = ["press_key", { key: "return" }];

/** A person's session that keeps the simulated phone's state file as it was after each action. */
export function sessionKeepingStates(space, command) {
  const phone = { states: [undefined], file: "" };
  const open = (spec, host) => {
    const target = openTarget(spec, host);
    const act = target.act.bind(target);
    phone.file = join(host.folder, "sim-state.json");
    return Object.assign(target, {
      act: (...args) => act(...args).finally(() => phone.states.push(readFileSync(phone.file))),
    });
  };
  const setup = loadSetup({ cwd: space.cwd, env: space.env, authority: "person" });
  return { session: new Session(setup, command, open), phone };
}
