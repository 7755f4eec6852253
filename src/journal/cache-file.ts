import { readFileSync, statSync } from "node:fs";
import { LowSync } from "lowdb";
import type { z } from "zod";
import { tryJson } from "../model/json.js";
import { writeWhole } from "./files.js";

/** A file that only saves work: one that is lost, damaged or unwritable is no fault. */
export function cacheFile<Data>(path: string, schema: z.ZodType<Data>, empty: Data) {
  const attempt = <Result>(work: () => Result) => {
    try {
      return work();
    } catch {
      return null;
    }
  };
  // Reading a pipe would wait for ever.
  const text = () => (statSync(path).isFile() ? readFileSync(path, "utf8") : "");
  // lowdb's own file adapter drafts under one fixed name, which two processes would fight over.
  const store = new LowSync<Data>(
    {
      read: () => attempt(() => schema.safeParse(tryJson(text())).data ?? null),
      write: (data) => void attempt(() => writeWhole(path, JSON.stringify(data))),
    },
    empty,
  );
  store.read();
  return {
    data: store.data,
    save(data: Data): void {
      store.data = data;
      store.write();
    },
  };
}
