import { dirname } from "node:path";
import type { Surface } from "../../model/chore.js";
import { InputError, Refusal } from "../../model/errors.js";
import type { Browser, Scenario } from "../../model/scenario.js";
import type { Environment } from "../config/places.js";
import { loadSetup, type Setup } from "../setup.js";
import { chromiumFor } from "./browser.js";

export interface Casting {
  cwd: string;
  env: Environment;
  /** What `ios` blocks run on. */
  target?: string;
  headed?: boolean;
  /** Searched for scene skills and APP.md files before the usual folders. */
  skills?: string;
}

export interface Cast {
  setup: Setup;
  /** Its target steps name this run's targets. */
  scenario: Scenario;
  targets: Partial<Record<Surface, string>>;
}

/** Gives each block of a scenario its target. Throws `InputError` for one that has none here. */
export function castFor(
  path: string,
  scenario: Scenario,
  browser: Browser | undefined,
  casting: Casting,
): Cast {
  const { cwd, env, headed, skills } = casting;
  const named = casting.target ?? (env.REPRISE_TARGET || undefined);
  const hasPhone = scenario.blocks.some(({ surface }) => surface === "ios");
  const hasWindow = scenario.blocks.some(({ surface }) => surface === "macos");
  const load = (target: string | undefined) =>
    loadSetup({
      cwd,
      env,
      authority: "person",
      target,
      overrides: {
        browserHeadless: !headed,
        browserPath: chromiumFor(cwd, env, headed),
        ...(browser && { browserEngine: browser }),
      },
    });
  const setup = load(hasPhone ? named : hasWindow ? (named ?? "web") : "web");
  const { start } = setup.targets;
  const startsOnWindow =
    named !== undefined && !hasPhone && /^(window|desktop)$/.test(setup.targets.specOf(start).type);

  const targets: Cast["targets"] = {};
  const steps = scenario.steps.map((step, index) => {
    if (step.type === "cross_surface")
      return { ...step, captures: step.captures.map((each) => ({ ...each, target: targets[each.surface] })) };
    const block = scenario.blocks.find(({ at }) => at === index);
    if (!block || step.type !== "target") return step;
    const names = {
      web: () => step.name,
      macos: () =>
        startsOnWindow
          ? start
          : setup.targets.admit(
              setup.targets.names.includes(block.app ?? "") ? (block.app ?? "") : step.name,
            ),
      ios: () => (named === undefined ? phoneIn(setup, `${path}:${scenario.origins[index]?.line}`) : start),
    };
    return { ...step, name: (targets[block.surface] = names[block.surface]()) };
  });
  const roots = [
    ...(skills === undefined ? [] : [{ path: skills, scope: "global" } as const]),
    ...setup.skills.roots,
  ];
  // Whoever asks for a scenario to be run trusts its commands, a scene's decider among them.
  const trusting = { ...setup.skills, roots, cwd: dirname(path), isTrusted: () => true };
  const hasDecider = steps.some((step) => step.type === "scene" && step.decider !== undefined);
  return {
    setup: { ...setup, skills: hasDecider ? trusting : { ...setup.skills, roots } },
    scenario: { ...scenario, steps },
    targets,
  };
}

/** The bare simulator is where a machine with nothing else starts, and nobody chose it. */
function phoneIn({ targets }: Setup, place: string): string {
  try {
    const name = targets.phoneName();
    const phone =
      name === "sim" ? targets.names.find((other) => targets.specOf(other).type === "iphone") : name;
    if (phone !== undefined) return phone;
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
  }
  throw new InputError(
    `${place}: The ios block needs an iPhone, which only a Mac with iPhone Mirroring has. Name what is to stand in for it with --target, such as sim:<the app's twin> or ssh:<a Mac>/iphone.`,
  );
}
