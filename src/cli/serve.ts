import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { createServer } from "../mcp/server.js";
import { log, onInterrupt, warn } from "./io.js";
import { clientSession, type ServerFlags } from "./session.js";

export async function serve(flags: ServerFlags): Promise<void> {
  const session = clientSession("serve", flags);
  const { fault } = session.setup.permissions;
  if (fault) warn(fault);
  if (process.stdin.isTTY)
    log("reprise is serving MCP on stdio, for a client to start. `reprise --help` lists the commands.");
  onInterrupt(() => session.close());
  // The transport does not notice a client that has gone.
  const gone = new Promise((resolve) => {
    process.stdin.once("end", resolve).once("close", resolve).once("error", resolve);
    process.stdout.once("error", resolve);
  });
  const server = createServer(session);
  await server.connect(new StdioServerTransport());
  await gone;
  await session.close();
  await new Promise((resolve) => process.stdout.write("", resolve));
  process.exit();
}
