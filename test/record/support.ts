import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished } from "vitest";
import { namedKeyCodes } from "../../src/native/input.js";
import { openX11Desktop } from "../../src/native/x11/index.js";
import { until } from "../support/display.js";

const NEVER = new AbortController().signal;

/** Starts `reprise record`, and resolves once it is listening. */
export async function startRecording(space, ...args) {
  const child = spawn(process.execPath, [space.command, "record", ...args], {
    cwd: space.cwd,
    env: space.env,
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const said = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"]) child[stream].on("data", (chunk) => (said[stream] += chunk));
  const ended = once(child, "close").then(([code]) => ({ code, ...said }));
  async function says(text) {
    const hasSaid = () => said.stderr.includes(text) || child.exitCode !== null;
    await until(`record to say ${text}`, hasSaid).catch((error) => {
      throw new Error(`${error.message} It said:\n${said.stderr}`);
    });
    expect(said.stderr).toContain(text);
  }
  await says("Recording");
  return { says, ended, stop: (signal = "SIGINT") => (child.kill(signal), ended) };
}

/** Plays the person, by a connection of its own. Each act comes after the time that it takes to see a screen. */
export async function personAt(display) {
  const desktop = await openX11Desktop({ display: display.name });
  onTestFinished(() => desktop.close());
  const post = (...events) => desktop.post([{ type: "wait", ms: 400 }, ...events], undefined, NEVER);
  const strike = (name, held = []) =>
    [true, false].map((down) => ({ type: "key", code: namedKeyCodes[name], down, held }));
  return {
    desktop,
    post,
    click: (at) => post(...["down", "up"].map((type) => ({ type, button: "left", at }))),
    scroll: (at, dy) => post({ type: "scroll", at, dx: 0, dy }),
    type: (text) => post({ type: "text", text }),
    press: (name) => post(...strike(name)),
  };
}

export async function expectReplayAndPass(space, run, ...testArgs) {
  expect(await space.json("replay", run)).toMatchObject({ ok: true });
  const { skills } = await space.json("test", ...testArgs);
  expect(skills[0].steps.filter(({ status }) => status !== "passed")).toEqual([]);
  expect(skills[0]).toMatchObject({ ok: true });
}

/** The run's actions, as `reprise show` lists them. */
export async function actionsOf(space, run) {
  const { steps } = await space.json("show", run);
  return steps
    .filter(({ type }) => type !== "look")
    .map(({ type, label, status }) => `${type} ${label}: ${status}`);
}
