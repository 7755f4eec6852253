import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { machine } from "./support.js";

it.each([
  ["1\n", [], ""],
  ["8\r\n", [], "SwissFrench"],
  ["11\nDanish", [], "Danish"],
  ["", ["--layout", "canadian csa"], "Canadian-CSA"],
  ["", ["--layout", "com.apple.keylayout.Finnish"], "Finnish"],
])("saves the layout for %j %j, and keeps the other settings", async (input, args, layout) => {
  const space = machine();
  const file = space.write(
    join(space.home, "settings.json"),
    '{\n\t"keyboardLayout": "German",\n\t"mine": 1.0\n}',
  );
  const { code, stdout } = await space.answering(input, "configure", "--json", ...args);
  expect([code, JSON.parse(stdout)]).toEqual([0, { keyboardLayout: layout, file }]);
  expect(space.read(file)).toBe(`{\n\t"keyboardLayout": "${layout}",\n\t"mine": 1.0\n}`);
});

it("shows the menu, makes the file, and says when the project's setting comes first", async () => {
  const space = machine();
  const project = space.write(".reprise/settings.json", { keyboardLayout: "British" });
  const { stderr } = await space.answering("4\n", "configure");
  expect(stderr).toMatch(/1\. US\n.*4\. German\n.*10\. Portuguese\n +11\. Other/s);
  expect(stderr).toContain(`${project} comes first`);
  expect(space.read(join(space.home, "settings.json"))).toBe('{\n  "keyboardLayout": "German"\n}\n');
});

it.each([
  ["12\n", [], "a number from 1 to 11"],
  ["", [], "No layout was chosen"],
  ["", ["--layout", "Germn"], 'Did you mean "German"?'],
])("exits 1 for the choice %j %j", async (input, args, message) => {
  const space = machine();
  const result = await space.answering(input, "configure", ...args);
  expect(result).toMatchObject({ code: 1, stdout: "", stderr: expect.stringContaining(message) });
  expect(existsSync(space.home)).toBe(false);
});

it("never overwrites a malformed file", async () => {
  const space = machine();
  const file = space.write(join(space.home, "settings.json"), '{"a": 1,}');
  const result = await space.reprise("configure", "--layout", "German");
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(`${file}:1:9`) });
  expect(space.read(file)).toBe('{"a": 1,}');
});
