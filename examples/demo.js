// The main job, on the simulated phone: an MCP client drives it twice, then the journals are
// replayed, compared and exported, and the skill is tested on a fresh phone.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const bin = fileURLToPath(new URL("../bin/reprise.js", import.meta.url));
const cwd = mkdtempSync(join(tmpdir(), "reprise-demo-"));
// A home of its own keeps the demo apart from your runs and your permissions.
const env = { PATH: process.env.PATH, HOME: cwd, REPRISE_HOME: join(cwd, ".reprise") };

const heading = (text) => console.log(`\n── ${text} ${"─".repeat(Math.max(70 - text.length, 3))}`);
const indent = (text) => text.trimEnd().replace(/^/gm, "    ");

async function drive(calls, { quietly = false } = {}) {
  const client = new Client({ name: "reprise-demo", version: "1" });
  const args = [bin, "serve", "--target", "sim", "--yolo"];
  await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd, env }));
  for (const [name, values] of calls) {
    const { content, isError } = await client.callTool({ name, arguments: values });
    if (isError) throw new Error(`${name} failed: ${content[0].text}`);
    const lines = content[0].text.split("\n");
    if (quietly) continue;
    console.log(`→ ${name} ${JSON.stringify(values)}`);
    console.log(
      indent(
        [...lines.slice(0, 5), ...(lines.length > 5 ? [`(${lines.length - 5} more lines)`] : [])].join("\n"),
      ),
    );
  }
  await client.close();
  return JSON.parse(spawnSync(process.execPath, [bin, "runs", "--json"], { cwd, env }).stdout)[0].id;
}

function reprise(args, expectedStatus = 0) {
  console.log(`$ reprise ${args.map((arg) => (arg.includes(" ") ? `'${arg}'` : arg)).join(" ")}`);
  const { stdout, stderr, status } = spawnSync(process.execPath, [bin, ...args], {
    cwd,
    env,
    encoding: "utf8",
  });
  console.log(indent(stderr + stdout));
  if (status !== expectedStatus) throw new Error(`It ended with status ${status}, not ${expectedStatus}.`);
}

const shopping = (password) => [
  ["launch_app", { name: "Shop" }],
  ["tap", { text: "Email" }],
  ["type_text", { text: "sam@example.test" }],
  ["tap", { text: "Password" }],
  ["type_text", { text: password }],
  ["press_key", { key: "return" }],
];

heading("An MCP client signs in to the shop and fills the cart");
const first = await drive([
  ...shopping("correct-horse"),
  ["tap", { text: "Account" }],
  ["describe_screen", { omit_screenshot: true }],
  ["tap", { text: "Products" }],
  ["tap", { text: "Enamel Mug" }],
  ["tap", { text: "Add to Cart" }],
  ["tap", { text: "Cart" }],
]);

heading("The journal shows it, and replays with no phone");
reprise(["show", first]);
reprise(["replay", first]);

heading("A second run, with a password that is too short, goes another way");
const second = await drive(shopping("no"), { quietly: true });
reprise(["diff", first, second], 1);

heading("The first run becomes a skill");
reprise(["export", first, "-o", "fill-cart.md", "--param", "EMAIL=sam@example.test"]);
console.log(`$ cat fill-cart.md\n${indent(readFileSync(join(cwd, "fill-cart.md"), "utf8"))}`);

heading("The skill passes on a fresh phone, with other values and no model");
reprise([
  "test",
  "fill-cart.md",
  "--target",
  "sim",
  "--var",
  "EMAIL=kim@example.test",
  "--var",
  "PASSWORD=battery-staple",
]);

console.log(`\nThe skill, the journals and their pictures are in ${cwd}`);
