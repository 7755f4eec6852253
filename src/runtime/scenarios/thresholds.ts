import { join } from "node:path";
import { z } from "zod";
import type { Thresholds } from "../../model/drift.js";
import { yamlFence } from "../../skills/plan/fence.js";
import { readDocument } from "../../skills/scenario/document.js";
import { thresholdsFile } from "../../skills/scenario/thresholds.js";
import { readTextFile } from "../config/model-access.js";

const appFence = z.looseObject({ drift_defaults: thresholdsFile.optional() });

/** An APP.md's thresholds over those of a drift-defaults.yaml. Of each, the first that its folders hold counts. */
export function defaultThresholds(
  appFolders: string[],
  folders: string[],
  warn: (message: string) => void,
): Thresholds {
  const first = (name: string, among: string[]) => {
    for (const file of among.map((folder) => join(folder, name))) {
      const text = readTextFile(file);
      if (text !== undefined) return { file, text };
    }
    return undefined;
  };
  const [defaults, app] = [first("drift-defaults.yaml", folders), first("APP.md", appFolders)];
  const general = defaults && readDocument(defaults.text, thresholdsFile, defaults);
  const fence = app && yamlFence(app.text, app.file);
  // The rest of that block is not the runner's, and it need not have a version.
  const own =
    app && fence && /^drift_defaults:/m.test(fence.source)
      ? readDocument(
          /^version:/m.test(fence.source) ? fence.source : `${fence.source}version: 1\n`,
          appFence,
          { ...app, ...fence },
        )
      : undefined;
  [...(general?.warnings ?? []), ...(own?.warnings ?? [])].forEach(warn);
  return { ...general?.value, ...own?.value.drift_defaults };
}
