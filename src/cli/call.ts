import { toolResult } from "../mcp/result.js";
import { InputError } from "../model/errors.js";
import { isObject, tryJson } from "../model/json.js";
import { suggestion } from "../model/suggest.js";
import { prepareTarget } from "../runtime/prepare.js";
import { EXIT, log, onInterrupt, print, printJson } from "./io.js";
import { clientSession, type ServerFlags } from "./session.js";

export async function call(
  name: string,
  written = "{}",
  flags: ServerFlags & { json?: boolean },
): Promise<number> {
  const session = clientSession("call", flags);
  const names = session.offered.map((tool) => tool.name);
  const tool = session.offered.find((offered) => offered.name === name);
  if (!tool)
    throw new InputError(`Unknown tool: ${name}.${suggestion(name, names)} The tools: ${names.join(", ")}.`);
  const args = tryJson(written);
  if (!isObject(args) || Array.isArray(args)) {
    throw new InputError(
      `The arguments of ${name} must be one JSON object, in single quotes, as in '{"text": "General"}'.`,
    );
  }
  if (tool.toolset !== "journal") await prepareTarget(session.setup, log);
  onInterrupt(() => session.close());
  let failed = true;
  try {
    const result = await session.call(tool, args);
    failed = result.isError;
    if (flags.json) printJson(toolResult(result));
    else if (result.rejected) log(`reprise: ${result.text}`);
    else print([result.text, result.image && `Image: ${result.image.path}`].filter(Boolean).join("\n"));
    return result.rejected ? EXIT.badInput : failed ? EXIT.failed : EXIT.ok;
  } finally {
    await session.close(failed ? "failed" : "done");
  }
}
