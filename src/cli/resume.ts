import { resolve } from "node:path";
import { readSkill } from "../effects/skills/read.js";
import { locateSkill } from "../effects/skills/catalogue.js";
import { JournalReader } from "../journal/reader.js";
import { locateRun } from "../journal/runs.js";
import { readSkillRun } from "../journal/skill-run.js";
import { toolResult } from "../mcp/result.js";
import { placesFor } from "../runtime/config/places.js";
import { prepareTarget } from "../runtime/prepare.js";
import { prepareResume } from "../runtime/resume.js";
import { concluded } from "../runtime/testing/play.js";
import { diagnoseFailure } from "../tools/diagnosis.js";
import { toolNamed } from "../tools/index.js";
import { EXIT, log, onInterrupt, print, printJson } from "./io.js";
import { conclude, testOptions, type TestFlags } from "./test.js";
import { progress, verdict } from "./verdict.js";

/** Reports as the command that it resumes: a skill as `test` does, an exploration as `explore` does, a goal as `agent` does, any other call as `call` does. */
export async function resume(run: string, flags: TestFlags): Promise<number> {
  const places = placesFor(process.cwd(), process.env);
  const path = locateRun(places.journal, run, places.cwd);
  const options = { ...testOptions(flags), recompile: "never" as const };
  const resumable = await prepareResume(path, places, process.env, options.vars);
  const { session, call } = resumable;
  const { setup } = session;
  // A diagnosis is the end of its test.
  const played =
    call.tool === diagnoseFailure.name ? (await readSkillRun(new JournalReader(path))).call : call;
  const skill =
    played?.tool === "run_skill"
      ? readSkill(locateSkill(String(played.args.name), setup.skills), played.args.compiled !== false)
      : undefined;
  await prepareTarget(setup, log);
  onInterrupt(() => session.close());
  if (call.tool === "generate_skill" && call.args.action === "explore") {
    const { concludeExploration, findings } = await import("./explore.js");
    const { output_dir: output } = call.args;
    const folder = typeof output === "string" ? resolve(setup.places.cwd, output) : undefined;
    const emit = call.args.emit
      ? (await import("../runtime/plan/emit/index.js")).emitterFor(folder, setup)
      : undefined;
    const explored = await resumable.finish(findings());
    return concludeExploration(path, explored, emit ? undefined : folder, flags.json, emit);
  }
  const outcome = await resumable.finish(progress(flags.verbose));
  if (call.tool === "run_goal") {
    const { concludeGoal } = await import("./agent.js");
    const { save } = call.args;
    return concludeGoal(
      path,
      outcome,
      typeof save === "string" ? resolve(setup.places.cwd, save) : undefined,
      flags.json,
    );
  }
  if (skill) {
    const report = await concluded(skill, path, setup, options);
    if (!flags.json) print(verdict(report, skill, setup.targets.start));
    return conclude([report], flags);
  }
  const tool = toolNamed(call.tool, call.toolset);
  const { text, isError } =
    tool?.kind === "job" ? tool.reply(outcome, call.args) : { text: "", isError: true };
  if (flags.json) printJson(toolResult({ text, isError }));
  else print(text);
  return isError ? EXIT.failed : EXIT.ok;
}
