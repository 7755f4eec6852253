import { EMPTY_MAP } from "../../model/map.js";
import type { Screen } from "../../model/screen.js";
import { startsAfresh, type Step } from "../../model/step.js";
import type { Move } from "../moves.js";
import type { JournalReader } from "../reader.js";
import { dayOf, deviceKey, keyOf, type Chart, type Charts } from "./chart.js";
import { Learner } from "./learn.js";

/** Follows a run from app to app. */
export class Student {
  private current?: { key: string; learner: Learner };
  /** A phone's pixels do not name the app, so there it is the one that was launched last. */
  private launched?: string;

  constructor(
    readonly charts: Charts,
    private readonly journal: JournalReader,
  ) {}

  copy(): Student {
    const copy = new Student({ ...this.charts }, this.journal);
    copy.current = this.current && { ...this.current, learner: this.current.learner.copy() };
    copy.launched = this.launched;
    return copy;
  }

  take(move: Move, isExploring: boolean): void {
    const { step, target, actions, before: beforeId } = move.fact;
    if (actions === 0) return;
    if (startsAfresh(step) || step.type === "spotlight" || step.type === "app_switcher")
      this.launched = step.type === "launch" ? step.name : undefined;
    const [before, after] = [beforeId, move.settled].map((id) =>
      id === undefined ? undefined : { id, screen: this.journal.screen(id) },
    );
    const app =
      after && move.status !== "failed" && !isExploring ? this.appOn(after.screen, target) : undefined;
    if (!after || !app) return void (this.current = undefined);

    const key = keyOf(deviceKey(target, this.journal.header.cwd), app);
    const chart = this.charts[key] ?? {
      ...app,
      target,
      skip: [],
      complete: false,
      hints: {},
      goals: [],
      date: "",
      map: EMPTY_MAP,
    };
    const cameFrom = before && this.appOn(before.screen, target);
    const isWithin =
      before &&
      cameFrom &&
      !startsAfresh(step) &&
      (cameFrom.origin ?? cameFrom.app) === (app.origin ?? app.app);
    const isNew = this.current?.key !== key;
    const learner = this.current && !isNew ? this.current.learner : new Learner(chart.map, chart.skip);
    this.current = { key, learner };
    if (!isWithin) learner.arrive(after, step.type === "launch");
    else {
      if (isNew) learner.arrive(before, false);
      learner.take(move, before, after);
    }
    if (learner.map === chart.map) return;
    const runs = [...new Set([...learner.map.runs, this.journal.header.id])];
    learner.map = { ...learner.map, runs };
    this.charts[key] = { ...chart, date: dayOf(this.journal, move.t), map: learner.map };
  }

  private appOn(
    { app = this.launched, url, source }: Screen,
    target: string,
  ): Pick<Chart, "app" | "origin" | "device" | "opening"> | undefined {
    if (app === undefined || /^(desktop|ssh:[^/]+(\/desktop)?)$/.test(target)) return undefined;
    if (url !== undefined) {
      if (!/^https?:/.test(url) || !URL.canParse(url)) return undefined;
      const opening: Step[] = target.startsWith("web:")
        ? [{ type: "launch", name: app }]
        : [{ type: "open_url", url }];
      return { app, origin: new URL(url).origin, device: "browser", opening };
    }
    if (source === "ocr" && this.launched === undefined && !target.startsWith("sim"))
      return { app, device: "window", opening: [] };
    return {
      app,
      device: "phone",
      opening: [
        { type: "reset_app", name: app },
        { type: "launch", name: app },
      ],
    };
  }
}
