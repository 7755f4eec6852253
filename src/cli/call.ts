import { writeFileSync } from "node:fs";
import { toolResult } from "../mcp/result.js";
import { InputError, messageOf } from "../model/errors.js";
import { isObject, tryJson } from "../model/json.js";
import { suggestion } from "../model/suggest.js";
import { followsLookin } from "../runtime/inspect/sources.js";
import { prepareTarget } from "../runtime/prepare.js";
import { tools } from "../tools/index.js";
import { unlistedInspectTool } from "../tools/inspect/index.js";
import { EXIT, log, onInterrupt, print, printJson, warn } from "./io.js";
import { clientSession, type ServerFlags } from "./session.js";

export async function call(
  name: string,
  written = "{}",
  flags: ServerFlags & { json?: boolean },
): Promise<number> {
  const session = clientSession("call", flags);
  const names = session.offered.map((tool) => tool.name);
  // With no toolset named, a command may use any tool.
  const other =
    flags.tools === undefined
      ? (tools.find((one) => one.name === name) ?? unlistedInspectTool(name))
      : undefined;
  const tool = session.toolCalled(name) ?? other;
  if (!tool)
    throw new InputError(`Unknown tool: ${name}.${suggestion(name, names)} The tools: ${names.join(", ")}.`);
  const args = tryJson(written);
  if (!isObject(args) || Array.isArray(args)) {
    throw new InputError(
      `The arguments of ${name} must be one JSON object, in single quotes, as in '{"text": "General"}'.`,
    );
  }
  if (tool.toolset !== "journal" && !(tool.toolset === "inspect" && followsLookin(session.setup)))
    await prepareTarget(session.setup, log);
  onInterrupt(() => session.close());
  let failed = true;
  try {
    const result = await session.call(tool, args);
    failed = result.isError;
    const copy = tool.toolset === "desktop" && result.image && process.env.CU_SHOT;
    if (copy && result.image) writeShot(copy, result.image.bytes);
    if (flags.json) printJson(toolResult(result));
    else if (result.rejected) warn(result.text);
    else
      print([result.text, result.image && `Image: ${copy || result.image.path}`].filter(Boolean).join("\n"));
    return result.rejected ? EXIT.badInput : failed ? EXIT.failed : EXIT.ok;
  } finally {
    await session.close(failed ? "failed" : "done");
  }
}

function writeShot(path: string, bytes: Buffer): void {
  try {
    writeFileSync(path, bytes, { mode: 0o600 });
  } catch (error) {
    throw new InputError(
      `CU_SHOT names ${path}, which cannot be written (${messageOf(error)}). Choose another path.`,
    );
  }
}
