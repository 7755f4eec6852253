import { createInterface } from "node:readline";
import { placesFor } from "../runtime/config/places.js";
import { install, type InstallReport } from "../runtime/install/install.js";
import type { ClientOutcome } from "../runtime/install/register.js";
import { uninstall, type UninstallReport } from "../runtime/install/uninstall.js";
import { EXIT, log, print, printJson, warn } from "./io.js";

export interface InstallFlags {
  target?: string;
  allow?: string;
  yes?: boolean;
  json?: boolean;
}

export async function runInstall(
  names: string[],
  { target, allow, yes, json }: InstallFlags,
): Promise<number> {
  const { env } = process;
  const canAsk = process.stdin.isTTY && process.stderr.isTTY && !json;
  const reader = canAsk ? createInterface({ input: process.stdin }) : undefined;
  const lines = reader?.[Symbol.asyncIterator]();
  const confirm = lines && ((question: string) => askYesOrNo(question, lines));
  const places = placesFor(process.cwd(), env);
  const report = await install({ places, env, names, target, allow, yes, confirm, log }).finally(() =>
    reader?.close(),
  );
  return finish(report, json ? undefined : installLines(report, target));
}

export async function runUninstall(names: string[], { json }: { json?: boolean }): Promise<number> {
  const report = await uninstall(placesFor(process.cwd(), process.env), process.env, names);
  return finish(report, json ? undefined : uninstallLines(report));
}

/** Return means yes, and the end of input means no. */
async function askYesOrNo(question: string, lines: AsyncIterator<string>): Promise<boolean> {
  for (let prompt = question; ; prompt = "Answer y or n.") {
    process.stderr.write(`${prompt} [Y/n] `);
    const line = await lines.next();
    if (line.done || /^no?$/i.test(line.value.trim())) return false;
    if (/^(y|yes|)$/i.test(line.value.trim())) return true;
  }
}

function finish(report: InstallReport | UninstallReport, lines: string[] | undefined): number {
  for (const { error } of [...report.clients, report.permissions]) if (error) warn(error);
  if (lines) print(lines.join("\n"));
  else printJson(report);
  return report.ok ? EXIT.ok : EXIT.badInput;
}

function clientLine({ title, file, status }: ClientOutcome): string {
  const says = {
    added: `added to ${file}`,
    updated: `updated in ${file}`,
    unchanged: `already in ${file}`,
    removed: `removed from ${file}`,
    absent: `not in ${file}`,
    failed: `failed, and ${file} is as it was`,
  };
  return `${title}: ${says[status]}`;
}

function installLines(
  { clients, permissions, library }: InstallReport,
  target: string | undefined,
): string[] {
  if (clients.length === 0) return ["No client was chosen, so nothing was changed."];
  const lines = clients.map(clientLine);
  const registered = clients.filter(({ status }) => status !== "failed");
  if (registered.length === 0) return lines;
  const { file, allowed, denied, error } = permissions;
  if (allowed.length > 0) lines.push(`Allowed: ${allowed.join(", ")}. To change that, edit ${file}.`);
  if (denied.length > 0) lines.push(`Still closed by "deny": ${denied.join(", ")}.`);
  if (allowed.length === 0 && !error) {
    const again = `reprise install ${registered.map(({ client }) => client).join(" ")} --allow recommended`;
    lines.push(
      `No tool that acts is allowed, so an agent can look but not tap. Run \`${again}\`, or list tools under "allow" in ${file}.`,
    );
  }
  if (library) {
    lines.push(
      "path" in library
        ? `macOS library: ${library.path}`
        : `The macOS library is not built; sim and web work without it. ${library.error}`,
      "macOS must grant Accessibility and Screen Recording to the client's app (for a command-line client, " +
        "its terminal), in System Settings > Privacy & Security.",
    );
  }
  const titles = registered.map(({ title }) => title).join(", ");
  // Doctor checks the default target, and not that of the clients' entries.
  const flag =
    target === undefined ? "" : ` --target ${/^[\w:/.@-]+$/.test(target) ? target : `"${target}"`}`;
  return [...lines, `Restart ${titles}. \`reprise doctor${flag}\` checks the rest.`];
}

function uninstallLines({
  clients,
  remaining,
  permissions,
  libraryRemoved,
  kept,
}: UninstallReport): string[] {
  const lines = clients.filter(({ status }) => status !== "absent").map(clientLine);
  if (lines.length === 0) lines.push(`reprise is not in ${clients.map(({ title }) => title).join(", ")}.`);
  if (remaining.length > 0)
    lines.push(
      `The allow list and any built library stay, since reprise is still in ${remaining.join(", ")}.`,
    );
  if (permissions.removed.length > 0)
    lines.push(`Removed from "allow" in ${permissions.file}: ${permissions.removed.join(", ")}.`);
  if (libraryRemoved) lines.push("Removed the macOS library.");
  return [...lines, `Journals, skills and settings stay in ${kept}.`];
}
