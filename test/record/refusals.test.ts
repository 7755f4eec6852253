import { expect, test } from "vitest";
import { workspace } from "../support/workspace.js";

test.each([
  [["--target", "sim"], "The simulator has no window"],
  [["--target", "web"], "there is no display"],
  [["--target", "desktop"], "There is no display"],
  [["--target", "desktop", "-o", "skill.txt"], "ends in .md or .yaml"],
  [["--target", "desktop", "-o", "kept.md"], "kept.md exists already"],
  [["--target", "desktop", "-o", "kept.md/inside.md"], "cannot be written"],
])("record %j is refused before it begins", async (args, why) => {
  const space = workspace();
  space.write("kept.md", "mine");
  const { code, stdout, stderr } = await space.reprise("record", ...args);
  expect({ code, stdout, stderr }).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(why) });
  expect(space.read("kept.md")).toBe("mine");
});
