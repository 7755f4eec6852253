import { rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { readJsonFile } from "../config/json-file.js";
import type { Places } from "../config/places.js";
import { TextFile } from "./text-file.js";

/** What was not there before: the whole file, or the list in it. */
const made = z.enum(["file", "section"]).optional();

const receiptSchema = z.object({
  /** By the path of the client's file. */
  entries: z
    .record(z.string(), z.object({ client: z.string(), made, env: z.record(z.string(), z.string()) }))
    .default({}),
  allow: z.object({ added: z.array(z.string()), made }).optional(),
});

/** What `install` has added, so that `uninstall` takes away that and no more. */
export type Receipt = z.infer<typeof receiptSchema>;

const receiptFile = ({ home }: Places) => join(home, "install.json");

export function readReceipt(places: Places): Receipt {
  return readJsonFile(receiptFile(places), receiptSchema) ?? { entries: {} };
}

export function saveReceipt(places: Places, receipt: Receipt): void {
  const path = receiptFile(places);
  if (Object.keys(receipt.entries).length === 0 && !receipt.allow) rmSync(path, { force: true });
  else new TextFile(path).write(`${JSON.stringify(receipt, null, 2)}\n`);
}
