import { join } from "node:path";
import { z } from "zod";
import { InputError } from "../../model/errors.js";
import { suggestion } from "../../model/suggest.js";
import { quote } from "../../model/text.js";
import { actingTools, tools } from "../../tools/index.js";
import { readJsonFile } from "../config/json-file.js";
import { Permissions } from "../config/permissions.js";
import type { Places } from "../config/places.js";
import { isEmptyTable } from "./document.js";
import { JsonDocument } from "./json-document.js";
import type { Receipt } from "./receipt.js";
import { TextFile } from "./text-file.js";

/** Enough to find one's way through an app. Not among them: force-quitting, radios, held keys, writing files. */
export const navigationTools = [
  ...["tap", "double_tap", "long_press", "swipe", "drag", "scroll_to", "type_text", "press_key"],
  ...["launch_app", "open_url", "press_back", "press_home", "press_app_switcher", "spotlight"],
  ...["run_steps", "run_skill"],
  ...["focus", "move", "find", "steps"],
];

const allowSchema = z.looseObject({ allow: z.array(z.string()).optional() });

export const permissionsFile = ({ home }: Places) => join(home, "permissions.json");

/** The entries that `--allow` stands for. */
export function parseAllow(written: string): string[] {
  const words = new Map([
    ["all", ["*"]],
    ["*", ["*"]],
    ["none", []],
    ["recommended", navigationTools],
  ]);
  const names = written.toLowerCase().match(/[^\s,]+/g) ?? [""];
  const entries = names.flatMap((name) => {
    const tool = tools.find((one) => one.name === name);
    // A tool that only looks needs no entry.
    const meant = words.get(name) ?? (tool && (tool.changes ? [name] : []));
    if (meant) return meant;
    throw new InputError(
      `--allow: there is no tool ${quote(name)}.${suggestion(name, actingTools)} Give all, none, recommended, or some of ${actingTools.join(", ")}.`,
    );
  });
  return [...new Set(entries)];
}

/** The acting tools that a client may use in any folder. Throws `InputError` if a file is malformed. */
export function allowedTools(places: Places): string[] {
  const permissions = new Permissions({ ...places, folders: userFolders(places) }, {}, "client", []);
  if (permissions.fault) throw new InputError(permissions.fault);
  return actingTools.filter((tool) => permissions.refusalOf(tool) === undefined);
}

/** Returns the entries that were not there. */
export function addAllowed(places: Places, wanted: string[], receipt: Receipt): string[] {
  const [own, ...later] = userFolders(places).map(
    ({ path }) => readJsonFile(join(path, "permissions.json"), allowSchema)?.allow,
  );
  // Only the first list counts, so a new one must carry on what mirroir's allows.
  const current = own ?? later.find(Boolean) ?? [];
  const listed = current.map((entry) => entry.trim().toLowerCase());
  const added = listed.includes("*") ? [] : wanted.filter((entry) => !listed.includes(entry));
  if (added.length === 0) return [];
  const file = new TextFile(permissionsFile(places));
  const document = new JsonDocument(file.path, file.text);
  document.set(["allow"], [...current, ...added]);
  file.write(document.text);
  receipt.allow = {
    added: [...new Set([...(own ? (receipt.allow?.added ?? []) : current), ...added])],
    made: file.text === undefined ? "file" : own ? receipt.allow?.made : "section",
  };
  return added;
}

/** Takes out what `addAllowed` put in, and returns that. */
export function removeAllowed(places: Places, receipt: Receipt): string[] {
  if (!receipt.allow) return [];
  const { added, made } = receipt.allow;
  const current = readJsonFile(permissionsFile(places), allowSchema)?.allow ?? [];
  const removed = current.filter((entry) => added.includes(entry));
  if (removed.length > 0) {
    const file = new TextFile(permissionsFile(places));
    const document = new JsonDocument(file.path, file.text);
    const left = current.filter((entry) => !added.includes(entry));
    if (made && left.length === 0) document.remove(["allow"]);
    else document.set(["allow"], left);
    if (made === "file" && isEmptyTable(document.get([]))) file.remove();
    else file.write(document.text);
  }
  delete receipt.allow;
  return removed;
}

function userFolders({ folders }: Places) {
  return folders.filter(({ project }) => !project);
}
