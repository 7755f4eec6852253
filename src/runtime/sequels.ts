import type { Vault } from "../effects/vault.js";
import { handlesIn } from "../model/action.js";
import type { Arguments, Sequel } from "../tools/tool.js";
import { writablePlace } from "./check-ahead.js";
import type { LiveRun } from "./live.js";
import type { Setup } from "./setup.js";

interface Served {
  run: LiveRun;
  /** The seq of its `call` line. */
  call: number;
  args: Arguments;
}

/** What is read from the journal once a call has ended, and added to its reply. Each reader is loaded on first use. */
export async function sequelText(
  sequel: Sequel,
  { run, call, args }: Served,
  setup: Setup,
  vault: Vault,
): Promise<string> {
  const { gateway } = run;
  const { path } = run.journal;
  if (sequel.about === "goal" || sequel.about === "reasoned") await gateway.framesKept();
  if (sequel.about === "goal") {
    const { saveGoal } = await import("./save-goal.js");
    return (await saveGoal(path, writablePlace(setup, sequel.file, "a file"), call)).text;
  }
  if (sequel.about === "reasoned") {
    const vars = handlesIn(args.vars).map(([name, handle]) => [name, vault.open(handle)] as const);
    return (await import("./compile-run.js")).compileReasoned(path, setup, Object.fromEntries(vars));
  }
  const { about, folder, emit } = sequel;
  // With emit the folder is the tree's, and the skills stay with the run.
  const place = folder === undefined || emit ? undefined : writablePlace(setup, folder);
  if (about === "captured") return (await import("./led-skill.js")).capturedText(path);
  await gateway.framesKept();
  const emitting = emit ? (await import("./plan/emit/index.js")).emitterFor(folder, setup) : undefined;
  if (about === "finished") return (await import("./led-skill.js")).finishedText(path, place, emitting);
  const { harvest, harvestText } = await import("./explorations.js");
  const found = await harvest(path, place, emitting);
  return found ? harvestText(found) : "";
}
