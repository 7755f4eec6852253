import type { Screen } from "../../model/screen.js";
import { withoutSightings } from "../../screen/sightings.js";
import type { Journal } from "../journal.js";
import type { Move } from "../moves.js";
import { sharing } from "../sharing.js";
import type { Scene } from "./prune.js";

/** Makes scenes that get their screens from the journal each time, since a long run's do not all fit in memory. */
export function sceneMaker(journal: Journal): (move: Move) => Scene {
  const share = sharing();
  const screen = (id: string | undefined): Screen | undefined =>
    id === undefined ? undefined : withoutSightings(journal.screen(id));
  // They are a scene's own, so that a copy of it has them too.
  const screens: PropertyDescriptorMap & ThisType<Scene> = {
    before: {
      enumerable: true,
      get(this: Scene) {
        return screen(this.move.fact.before);
      },
    },
    after: {
      enumerable: true,
      get(this: Scene) {
        return screen(this.move.settled);
      },
    },
  };
  return ({ seq, t, ms, task, type, label, status, message, fact, settled }) => {
    for (const key of ["step", "element", "target", "before", "after"] as const)
      if (fact[key] !== undefined) Object.assign(fact, { [key]: share(fact[key]) });
    const move = {
      seq,
      t,
      ms,
      task,
      type,
      label: share(label),
      status,
      message,
      fact,
      settled: share(settled),
    };
    return Object.defineProperties({ move }, screens);
  };
}
