import type { Natives } from "../../effects/natives.js";
import type { Desktop, Permissions } from "../../native/port.js";
import { attempt, neededIf, passed, problem, type Check, type DoctorRequest } from "./check.js";
import { launchingApp } from "./launching-app.js";
import { outputOf } from "./machine.js";

const LEAST_MACOS = 15;

const grants: { key: keyof Permissions; name: string; purpose: string; optional?: boolean }[] = [
  { key: "accessibility", name: "Accessibility", purpose: "tap, type or find an app's window" },
  { key: "screenRecording", name: "Screen Recording", purpose: "see the screen" },
  { key: "inputMonitoring", name: "Input Monitoring", purpose: "record what you do", optional: true },
];

export function checkMacVersion(): Promise<Check> {
  return attempt("macOS version", async () => {
    const version = (await outputOf("sw_vers", "-productVersion")).trim();
    if (Number.parseInt(version) >= LEAST_MACOS) return version;
    throw new Error(`${version} is too old for iPhone Mirroring. Update to macOS ${LEAST_MACOS} or later.`);
  });
}

/** Builds it if need be, and loads it. */
export function checkLibrary(natives: Natives, log: DoctorRequest["log"]): Promise<Check> {
  return attempt("Swift library", async () => {
    const path = await natives.library(log);
    await natives.desktop();
    return path;
  });
}

export async function checkGrants(
  desktop: Desktop,
  { env, grants: prompt }: DoctorRequest,
): Promise<Check[]> {
  const [granted, found] = await Promise.all([desktop.permissions(prompt), launchingApp(env)]);
  const app = found ?? "the terminal or editor that runs reprise";
  const asking = prompt
    ? "macOS has been asked to show its prompt."
    : "`reprise doctor --grants` asks macOS for it.";
  const others = "An MCP client that is another app needs its own.";
  return [
    found
      ? passed("app for grants", `${found}. ${others}`)
      : problem(
          "app for grants",
          "warned",
          `No app is among this process's parents. Grants go to ${app}. ${others}`,
        ),
    ...grants.map(({ key, name, purpose, optional }): Check => {
      if (granted[key]) return passed(name, `Granted to ${app}`);
      return neededIf(!optional, {
        name,
        status: "failed",
        detail: `Not granted to ${app}, so reprise cannot ${purpose}.`,
        fix_hint: `In System Settings > Privacy & Security > ${name}, turn on ${app}, then restart it. ${asking}`,
      });
    }),
  ];
}

export async function describeAreaCapture(desktop: Desktop): Promise<string> {
  const [main] = await desktop.displays();
  if (!main) throw new Error("No display is attached. Attach or wake one.");
  const { width, height, data } = await desktop.capture({ area: main });
  if (width < main.w || data.length < width * height * 4)
    throw new Error(`A display of ${main.w}x${main.h} points gave ${width}x${height} pixels.`);
  return `${width}x${height} pixels of the main display`;
}

/** Throws if the Mac does not have it. */
export async function describeNamedLayout(desktop: Desktop, name: string): Promise<string> {
  const layout = await desktop.keyboardLayout(name);
  if (layout) return `${name} types ${layout.size} characters`;
  throw new Error(`This Mac has no keyboard layout ${name}. Choose the phone's with \`reprise configure\`.`);
}
