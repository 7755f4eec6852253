import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { installPack } from "../../src/runtime/plan/index.js";
import { hasProgram } from "../support/needs.js";
import { workspace } from "../support/workspace.js";
import { fenced, firstEntry, load, planOf, writeArchetype } from "./support.js";

const LOCK = ".mirroir/mirroir.lock";
const usePlan = (space, ...refs) =>
  space.write(
    ".mirroir/mirroir.yaml",
    planOf(...refs.map((ref, at) => `name: e${at}, archetypes: ["${ref}"], boot: { command: up }`)),
  );
const put = (space, version, home = join(space.user, ".mirroir")) =>
  writeArchetype(space, `${home}/skills/kit/${version}/archetypes/web/chat`);
const pins = (space) => parse(space.read(LOCK)).archetypes;

test("a reference takes the highest installed version that fits, ours first", async () => {
  const space = workspace();
  for (const version of ["1.9.0", "2.1.0", "2.1.3", "2.10.0", "10.0.0"]) put(space, version);
  put(space, "1.9.0", space.home);
  writeArchetype(space, `${space.user}/.mirroir/archetypes/mine/0.3.0`);
  usePlan(
    space,
    ...["", "@latest", "@v2", "@2.1", "@2.1.0", "@1", "@3"].map((at) => `kit/web/chat${at}`),
    "user/mine",
    "kit/wb",
  );
  const { entries } = await load(space);
  expect(entries.map(({ sample }) => /\d+\.\d+\.\d+/.exec(sample?.sourceFolder)?.[0])).toEqual([
    ...["10.0.0", "10.0.0", "2.10.0", "2.1.3", "2.1.0", "1.9.0", undefined, "0.3.0", undefined],
  ]);
  expect(entries[5].sample.sourceFolder).toContain(space.home);
  expect(entries[6].error).toMatch(/:10: .*is not installed \(only 10.0.0, .*pack install/);
  expect(entries[8].error).toContain('Did you mean "web"');
});

test("a lock of mirroir-run's passes as it is", async () => {
  const space = workspace();
  const files = {
    ".hidden": "h",
    "B.md": "b",
    "archetype.md": fenced("name: c"),
    "scenarios/a.yaml": "a",
    "scenarios.md": "s",
  };
  for (const [file, text] of Object.entries(files)) space.write(`.mirroir/c/${file}`, text);
  const digest = createHash("sha256").update(
    Object.entries(files)
      .map(([file, text]) => `${file}\0${text}`)
      .join(""),
  );
  const resolved = `kind: !ProjectLocal\n    pack: null\n    name: c\n    version: 0.1.0\n    checksum: sha256:${digest.digest("hex")}`;
  const lock = `generated_at: 2026-01-02T03:04:05Z\ngenerated_by: mirroir-run 0.4.0\narchetypes:\n- ref: ./c\n  resolved:\n    ${resolved}\n`;
  space.write(LOCK, lock);
  usePlan(space, "./c");
  for (const mode of ["locked", "frozen", "update"])
    expect((await load(space, { lock: mode })).warnings).toEqual([]);
  expect(space.read(LOCK)).toBe(lock);
});

test("a pin wins; a stale lock is rewritten and a changed checksum warns, unless it is locked", async () => {
  const space = workspace();
  put(space, "1.0.0");
  usePlan(space, "kit/web/chat");
  await expect(load(space, { lock: "locked" })).rejects.toThrow(/mirroir.lock is missing/);
  await load(space);
  put(space, "1.1.0");
  const { sample } = await firstEntry(space, { lock: "locked" });
  expect(sample.sourceFolder).toContain("1.0.0");

  space.write(join(sample.sourceFolder, "SKILL.md"), "new");
  await expect(load(space, { lock: "frozen" })).rejects.toThrow(
    /mirroir.lock:5: The checksum of kit\/web\/chat/,
  );
  usePlan(space, "kit/web/chat@1.1", "kit/web/chat");
  await expect(load(space, { lock: "locked" })).rejects.toThrow(/no pin that fits kit\/web\/chat@1.1/);
  expect((await load(space)).warnings).toEqual([expect.stringContaining("checksum")]);
  expect(pins(space).map(({ resolved }) => resolved.version)).toEqual(["1.0.0", "1.1.0"]);
  await expect(load(space, { lock: "locked" })).rejects.toThrow(/checksum/);
  await load(space, { lock: "rewrite" });
  await load(space, { lock: "locked" });

  usePlan(space, "kit/web/chat");
  await expect(load(space, { lock: "locked" })).rejects.toThrow(/which the plan does not name/);
  space.write(LOCK, "version: 1\n<<<<<<< ours\narchetypes: [\n");
  await expect(load(space)).rejects.toThrow(/mirroir.lock:\d[^]*Mend the lock/);
});

describe.skipIf(!hasProgram(spawnSync("git", ["--version"]).status === 0, "Install git."))("a pack", () => {
  function repository() {
    const space = workspace();
    const repo = join(space.cwd, "my repo");
    const git = (...args) =>
      execFileSync("git", ["-c", "user.name=t", "-c", "user.email=t@example.test", ...args], {
        cwd: repo,
        env: space.env,
        stdio: "pipe",
      })
        .toString()
        .trim();
    writeArchetype(space, `${repo}/archetypes/chat`);
    git("init", "-q");
    function commit(version, name = "kit") {
      space.write(`${repo}/INDEX.md`, fenced(`name: ${name}\npack_version: ${version}\narchetypes: [chat]`));
      git("add", "-A");
      git("commit", "-q", "--allow-empty", "-m", version);
    }
    const install = (ref = undefined, from = repo) => installPack(from, { ref, env: space.env });
    return { space, repo, git, commit, install, packs: join(space.user, ".mirroir/skills") };
  }

  test("is installed once under its version, and fetched again for a lock unless that is frozen", async () => {
    const { space, repo, git, commit, install, packs } = repository();
    commit("1.0.0");
    git("tag", "v1");
    const installed = await install();
    expect(installed).toEqual({
      name: "kit",
      version: "1.0.0",
      folder: join(packs, "kit/1.0.0"),
      commit: git("rev-parse", "HEAD"),
      isNew: true,
    });
    commit("1.0.0");
    await expect(install()).rejects.toThrow(/installed from another commit/);
    expect((await install("v1", `file://${repo}`)).isNew).toBe(false);

    usePlan(space, "kit/chat@1");
    await load(space);
    expect(pins(space)[0].resolved).toMatchObject({
      kind: "pack",
      pack: "kit",
      source: { url: repo, tag: "v1", commit: installed.commit },
    });
    rmSync(packs, { recursive: true });
    expect((await firstEntry(space, { lock: "frozen" })).error).toMatch(
      /not installed.*pack install .* --ref v1/,
    );
    expect(existsSync(packs)).toBe(false);
    expect((await firstEntry(space, { lock: "locked" })).sample.sourceFolder).toContain(installed.folder);
  });

  test("keeps no token of its address, in its folder or in a lock", async () => {
    const { space, repo, commit } = repository();
    commit("1.0.0");
    // git takes the folder in the address's place, and so connects to nothing.
    const address = "https://ann:hunter2-token@git.invalid/kit.git";
    const instead = { GIT_CONFIG_KEY_0: `url.${repo}.insteadOf`, GIT_CONFIG_VALUE_0: address };
    await installPack(address, { env: { ...space.env, GIT_CONFIG_COUNT: "1", ...instead } });
    usePlan(space, "kit/chat@1");
    await load(space);
    expect(pins(space)[0].resolved.source.url).toContain("git.invalid/kit.git");
    expect(space.filesHolding("hunter2-token")).toEqual([]);
  });

  test("that is unsound leaves nothing behind", async () => {
    const { space, repo, commit, install, packs } = repository();
    commit("1.0.0", "../out");
    await expect(install()).rejects.toThrow(/INDEX.md:5: name: A pack cannot be called/);
    await expect(install("v9")).rejects.toThrow(/has no "v9"/);
    await expect(install("--help")).rejects.toThrow(/begin with "-"/);
    await expect(install(undefined, "--version")).rejects.toThrow(/begin with "-"/);
    await expect(install(undefined, join(space.cwd, "none"))).rejects.toThrow(/cannot be fetched/);
    await expect(installPack(repo, { env: { HOME: space.user, PATH: space.cwd } })).rejects.toThrow(
      /not on the PATH/,
    );
    symlinkSync("../../..", join(repo, "archetypes/chat/up"));
    commit("1.0.0");
    await expect(install()).rejects.toThrow(/link "archetypes.chat.up" leads to nothing inside/);
    expect(readdirSync(packs)).toEqual([]);
  });
});

test("an idle entry whose archetype cannot be pinned is a warning, since --locked will fail", async () => {
  const space = workspace();
  space.write(".mirroir/mirroir.yaml", planOf("name: a, archetypes: [kit/chat], skip: true"));
  expect((await load(space)).warnings).toEqual([expect.stringMatching(/not installed.*--locked fails/)]);
  await expect(load(space, { lock: "locked" })).rejects.toThrow("no pin that fits kit/chat");
});
