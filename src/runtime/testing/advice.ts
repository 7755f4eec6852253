import { JournalReader } from "../../journal/reader.js";
import { listRuns } from "../../journal/runs.js";
import { readSkillRun, type SkillRun } from "../../journal/skill-run.js";
import { adviceIn } from "../../machines/consult/advice.js";
import { DIAGNOSIS } from "../../model/ask.js";
import { playedText, stepLabel } from "../../model/describe.js";
import { InputError } from "../../model/errors.js";
import type { EventOf } from "../../model/event.js";
import type { Screen } from "../../model/screen.js";
import { accountOf } from "../../screen/judge/evidence.js";
import { allSteps, differenceOf, type SkillReport } from "./report.js";

const MOST_STEPS_BEFORE = 20;
const MOST_RUNS_SEARCHED = 30;

type Report = Omit<SkillReport, "needs">;

/**
 * What a model is told of a failure: mirroir's payload, then what the journal adds. Undefined if no step failed.
 * Steps that were not played are left out, as nothing has shown yet which of their texts are secret.
 */
export async function dossierOf(report: Report, journal: JournalReader, run: SkillRun, journals: string) {
  const facts = run.played.map(({ fact }) => fact);
  const failed = facts.find(({ status }) => status === "failed");
  if (!failed || failed.fault?.code === "cancelled") return undefined;
  const screen = screenOf(journal, failed);
  const passing = screen && !report.difference ? await lastPass(journals, journal, run, failed) : undefined;
  const failedStep = {
    stepIndex: failed.index,
    stepType: failed.step.type,
    label: stepLabel(failed),
    line: allSteps(report.steps).find(({ status }) => status === "failed")?.line,
    error: failed.fault?.message,
    deterministicDiagnosis: report.diagnosis?.finding ?? failed.fault?.message,
    patches: [],
  };
  return {
    skillName: report.name,
    skillFilePath: report.path,
    failedSteps: [failedStep],
    stepsBefore: facts
      .slice(0, facts.indexOf(failed))
      .slice(-MOST_STEPS_BEFORE)
      .map((fact) => `${playedText(fact)}: ${fact.status}`),
    screen: screen && {
      ...{ app: screen.app, title: screen.title, url: screen.url, more: screen.more, busy: screen.busy },
      texts: accountOf(screen).text.split("\n"),
    },
    difference: report.difference ?? differenceOf(passing, screen),
  };
}

function screenOf(journal: JournalReader, { before, after = before }: EventOf<"step">): Screen | undefined {
  return after === undefined ? undefined : journal.screen(after);
}

/** For a skill with no compiled file: what the step saw in the latest test that passed with the same text. */
async function lastPass(
  journals: string,
  { header }: JournalReader,
  { skill }: SkillRun,
  failed: EventOf<"step">,
) {
  const passes = listRuns(journals).filter(
    ({ status, command, target }) =>
      status === "done" && command === header.command && target === header.target,
  );
  for (const { path } of passes.slice(0, MOST_RUNS_SEARCHED)) {
    try {
      const journal = new JournalReader(path);
      const earlier = await readSkillRun(journal);
      if (earlier.skill?.path !== skill?.path || earlier.skill?.sha256 !== skill?.sha256) continue;
      const id = earlier.played.find(({ fact }) => fact.index === failed.index)?.fact.before;
      if (id !== undefined) return journal.screen(id);
    } catch (error) {
      // An old run that cannot be read is no reason to go without a diagnosis.
      if (!(error instanceof InputError)) throw error;
    }
  }
  return undefined;
}

/** What came of asking a model, as the run's journal has it. */
export async function readAdvice(
  journal: JournalReader,
): Promise<Pick<SkillReport, "advice" | "adviceError">> {
  let [asked, heard]: [number, Pick<SkillReport, "advice" | "adviceError">] = [0, {}];
  await journal.read((event) => {
    if (event.type === "request" && event.effect.type === "ask" && event.effect.ask.purpose === DIAGNOSIS)
      asked = event.seq;
    if (event.type !== "result" || event.request !== asked) return;
    if (event.status !== "ok") heard = { adviceError: event.error };
    else if (event.value.type === "ask") {
      const { advice, fault } = adviceIn(event.value.answer);
      heard = { advice, adviceError: fault?.message };
    }
  });
  return heard;
}
