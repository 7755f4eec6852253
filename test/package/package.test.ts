import { cpSync, mkdirSync, readdirSync, readFileSync, statSync } from "node:fs";
import { delimiter, join, relative } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { act, modelOf } from "../agent/scripted.js";
import { freePort } from "../scenario/support.js";
import { hasBrowser } from "../support/browser.js";
import { modelServer } from "../support/model-servers/index.js";
import { noFrames, workspace } from "../support/workspace.js";
import { filled, INSTALLS, placeholders, planFor, readmeCommands } from "./readme.js";
import { checkout, npmEnvironment, repositoryAt, shell, statusServedBy, succeed } from "./support.js";

const INSTALL_MS = 900_000;
const endings = [];
const onEnd = (ending) => endings.push(ending);
afterAll(() => Promise.all(endings.map((ending) => ending())));

/** The README's reader, who installs a packed file globally; and a project that depends on the git URL. */
const [reader, project] = [workspace({}, { onEnd }), workspace({}, { onEnd })];
const prefix = join(reader.root, "prefix");
const packed = {
  space: reader,
  bin: join(prefix, "bin"),
  folder: join(prefix, "lib/node_modules/reprise-mcp"),
};
const fromGit = {
  space: project,
  bin: join(project.cwd, "node_modules/.bin"),
  folder: join(project.cwd, "node_modules/reprise-mcp"),
};
const within = ({ space, bin }, variables = {}) => ({
  cwd: space.cwd,
  env: { ...space.env, PATH: bin + delimiter + space.env.PATH, ...variables },
});

function filesUnder(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();
}

/** One connection of a real client, which opens a row of Settings. Gives the run's id. */
async function drive(options, row) {
  const client = new Client({ name: "reprise-tests", version: "1" });
  const args = ["--target", "sim", "--yolo"];
  await client.connect(new StdioClientTransport({ command: "reprise", args, ...options }));
  const call = async (name, values) => {
    const { content, isError } = await client.callTool({ name, arguments: values });
    expect(isError, content[0].text).toBe(false);
    return content[0].text;
  };
  try {
    await call("launch_app", { name: "Settings" });
    await call("tap", { text: row });
    return /^Run (\S+),/m.exec(await call("status", {}))[1];
  } finally {
    await client.close();
  }
}

let gitUrl;
beforeAll(async () => {
  gitUrl = await repositoryAt(join(reader.root, "origin"));
  const env = npmEnvironment(prefix);
  for (const line of readmeCommands.filter((command) => INSTALLS.test(command)))
    await succeed(filled(line, placeholders({ gitUrl })), { cwd: reader.cwd, env });
  project.write("package.json", { type: "module", private: true });
  await succeed(`npm install git+${gitUrl}`, { cwd: project.cwd, env });
  for (const install of [packed, fromGit])
    install.runs = [
      await drive(within(install, noFrames), "General"),
      await drive(within(install, noFrames), "Battery"),
    ];
}, INSTALL_MS);

const saying = (code, pattern) => ({ code, output: expect.stringMatching(pattern) });

test("installed from a git URL, it replays, diffs, exports, tests and runs a scenario", async () => {
  const [a, b] = fromGit.runs;
  const reprise = (words) => shell(`reprise ${words}`, within(fromGit, noFrames));
  expect(await reprise(`replay ${a}`)).toMatchObject(saying(0, /no divergence/));
  expect(await reprise(`diff ${a} ${b}`)).toMatchObject(saying(1, /step 2.*"General"/));
  expect(await reprise(`export ${a} -o general.md`)).toMatchObject(saying(0, /^Wrote/));
  expect(await reprise("test general.md --target sim")).toMatchObject(saying(0, /^PASS general/));
  const steps = [{ target: { kind: "ios", app: "Shop" } }, { launch: "Shop" }, { assert_visible: "Email" }];
  project.write("shop.yaml", { version: 1, name: "shop", steps });
  expect(await reprise("run shop.yaml --target sim")).toMatchObject(saying(0, /^PASS shop/));
});

test("installed from a packed file, it draws the phone; the README's commands do the rest", async () => {
  expect(await succeed("reprise call screenshot --target sim", within(packed))).toMatch(/^Image: /m);
  for (const command of ["replay", "diff", "export", "test", "run"])
    expect(readmeCommands).toContainEqual(expect.stringMatching(`^reprise ${command} `));
});

test.for([
  ["a packed file", packed],
  ["a git URL", fromGit],
])("installed from %s, it writes the viewer as one file", async ([, install]) => {
  await succeed(`reprise view ${install.runs[0]} -o run.html`, within(install));
  const script = readFileSync(join(install.folder, "dist/viewer/bundle/exported.js"), "utf8");
  expect(install.space.read("run.html").includes(script)).toBe(true);
});

describe("the package", () => {
  test("holds the code, the patterns, the viewer and the Swift sources, and nothing else", () => {
    const from = (folder) => filesUnder(join(checkout, folder)).map((path) => `${folder}/${path}`);
    const code = from("src")
      .filter((path) => /^src\/(?!viewer\/client\/|native\/swift\/).*\.ts$/.test(path))
      .map((path) => path.replace(/^src(.*)\.ts$/, "dist$1.js"));
    const expected = [
      ...["LICENSE", "README.md", "package.json", "bin/reprise.js", "bin/start.cjs"],
      ...["LICENCES.txt", "fingerprint", "main.cjs"].map((name) => `dist/bundle/${name}`),
      ...["journal/README.md", "journal/event.schema.json", "dist/model/errors.d.ts"],
      ...["index", "journals", "run", "target", "types"].map((name) => `dist/library/${name}.d.ts`),
      ...["exported.js", "served.js", "style.css"].map((name) => `dist/viewer/bundle/${name}`),
      ...[
        ...code,
        ...from("patterns"),
        "src/native/swift/Package.swift",
        ...from("src/native/swift/Sources"),
      ],
    ].sort();
    // The bundle's parts are named by their content, and its compiled code comes with the first start.
    const isListed = (path) =>
      !/^node_modules\/|^dist\/bundle\/(compiled\/|[\w.-]+-[\w-]{8}\.cjs$)/.test(path);
    for (const { folder } of [packed, fromGit]) expect(filesUnder(folder).filter(isListed)).toEqual(expected);
  });

  test.runIf(process.platform === "linux")("takes about the room that the docs say", () => {
    const sizes = filesUnder(packed.folder).map((path) => statSync(join(packed.folder, path)).size);
    const [, stated] = /it takes (\d+) MB/.exec(readFileSync(join(checkout, "docs/setup.md"), "utf8"));
    // Dependencies come at their newest, so this must leave them room.
    expect(sizes.reduce((sum, size) => sum + size) / 1e6).toBeLessThan(stated * 1.5);
  });

  test("has a library whose example checks against the declarations, and runs", async () => {
    const options = within(fromGit, noFrames);
    cpSync(join(checkout, "examples/library.js"), join(project.cwd, "library.js"));
    project.write("wrong.ts", 'import { startRun } from "reprise-mcp";\nawait startRun({ yolo: "yes" });\n');
    const tsc = `node "${join(checkout, "node_modules/typescript/bin/tsc")}"`;
    const flags = "--noEmit --strict --allowJs --module nodenext --skipDefaultLibCheck --pretty false";
    const { stdout } = await shell(`${tsc} ${flags} library.js wrong.ts`, options);
    expect(stdout).toMatch(/^wrong\.ts\(2,\d+\): error TS2322: .*\n$/);
    expect(await succeed("node library.js", options)).toMatch(
      /tap More: passed\nReplays: true\nDiffers: step 1.*"Total: 2".*\nThe skill passes: true\n$/,
    );
  });

  test("leaves its other files reachable", async () => {
    const paths = ["package.json", "bin/reprise.js", "dist/journal/reader.js"];
    project.write(
      "paths.cjs",
      paths.map((path) => `console.log(require.resolve("reprise-mcp/${path}"));`).join(""),
    );
    const found = await succeed("node paths.cjs", within(fromGit));
    expect(found.trim().split("\n")).toEqual(paths.map((path) => join(fromGit.folder, path)));
  });
});

describe("the README's command", () => {
  const versionFinder = {
    choose({ find }) {
      if (find(/^iOS Version/)) return act("done", find(/^iOS Version/).ref, "It is shown.");
      const row = find("About", "row") ?? find("General", "row");
      return row ? act("tap", row.ref) : act("launch", "Settings");
    },
  };
  let options;
  beforeAll(async () => {
    const model = await modelServer({ decide: modelOf(versionFinder) });
    onEnd(() => model.close());
    options = within(packed, { ...noFrames, ...model.env, BAKERY_PORT: String(await freePort()) });
    // The reader has an MCP client, and stands in the clone.
    mkdirSync(join(reader.user, ".cursor"));
    options.cwd = join(reader.cwd, "reprise");
  });

  const plans = readmeCommands.filter((line) => !INSTALLS.test(line)).map(planFor);
  for (const { line, code, prints = /./, serves, needsBrowser } of plans.filter(({ reason }) => !reason)) {
    test.runIf(!needsBrowser || hasBrowser())(line, async () => {
      const command = filled(line, placeholders({ gitUrl, runs: packed.runs }));
      if (serves) return expect(await statusServedBy(command, options)).toBe(200);
      const { code: actual, output } = await shell(command, options);
      expect(actual, output).toBe(code);
      expect(output).toMatch(prints);
    });
  }
});
