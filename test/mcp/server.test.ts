import { spawn } from "node:child_process";
import { once } from "node:events";
import { describe, expect, test } from "vitest";
import { bin, workspace } from "../support/workspace.js";

const connect = () => workspace().connect("--target", "sim", "--yolo");

describe("the MCP server", () => {
  test("teaches the loop, and marks which tools change things", async () => {
    const { client } = await connect();
    expect(client.getInstructions()).toMatch(/describe_screen[^]*tap[^]*what changed/);
    const { tools } = await client.listTools();
    const hints = Object.fromEntries(tools.map(({ name, annotations }) => [name, annotations]));
    expect(hints).toMatchObject({
      describe_screen: { readOnlyHint: true },
      tap: { readOnlyHint: false, destructiveHint: true },
      press_back: { readOnlyHint: false, destructiveHint: false },
    });
  });

  test("serves calls that arrive together in their order", async () => {
    const agent = await connect();
    const replies = await Promise.all(["Settings", "General", "About"].map(agent.tap));
    expect(replies[2]).toContain('"Model Name');
    expect(await agent.ok("journal_replay")).toContain("no divergence");
  });

  test("reports each step of a batch as progress", async () => {
    const agent = await connect();
    const notices = [];
    const steps = ["Launch **Settings**", { tap: "General" }, 'Wait for "Never" to appear (max 0.3s)'];
    const { text } = await agent.call(
      "run_steps",
      { steps },
      { onprogress: (notice) => notices.push(notice) },
    );
    expect(text).toContain("failed at step 3 of 3");
    expect(notices.slice(0, 2)).toEqual([
      { progress: 1, message: 'Step 1, launch "Settings": passed' },
      { progress: 2, message: 'Step 2, tap "General": passed' },
    ]);
  });

  test("answers an unknown tool with a protocol error, and bad arguments with a result", async () => {
    const agent = await connect();
    await expect(agent.call("tapp")).rejects.toMatchObject({
      code: -32602,
      message: expect.stringContaining('Did you mean "tap"?'),
    });
    expect(await agent.refused("launch_app")).toBe("Missing required parameter: name (string)");
    expect(await agent.refused("tap", { x: 1 })).toBe("Missing required parameter: y (number)");
    expect(await agent.refused("tap", { txt: "a" })).toContain('no parameter "txt". Did you mean "text"?');
    expect(await agent.refused("tap", { x: 1, y: 9000 })).toContain("outside the window, which is 390x844");
    expect(await agent.refused("run_steps", { steps: ["Press Home", "Dance"] })).toMatch(
      /^Step 2: .*No step was run\.$/,
    );
  });

  test("writes only the protocol to stdout, and outlives a line that is not JSON", async () => {
    const { cwd, env, write } = workspace();
    write(".reprise/settings.json", { browserPath: "a warning" });
    const server = spawn(process.execPath, [bin, "--target", "sim"], { cwd, env });
    const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "screenshot" } };
    server.stdin.write(`not json\n${JSON.stringify(request)}\n`);
    let output = "";
    server.stdout.on("data", (chunk) => (output += chunk).endsWith("\n") && server.stdin.end());
    expect(await once(server, "close")).toEqual([0, null]);
    expect(JSON.parse(output)).toMatchObject({ id: 1, result: { content: [{ type: "image" }] } });
  });
});
