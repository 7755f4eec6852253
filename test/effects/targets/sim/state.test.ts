import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { InputError } from "../../../../src/model/errors.js";
import { appText, lab, openLab, scratch, startPhone } from "./support.js";

const savedText = ({ folder }) => readFileSync(join(folder, "sim-state.json"), "utf8");

describe("the saved state", () => {
  it("brings the phone back in a new process, delays included", async () => {
    const first = await openLab("Slow", "Timer");
    const second = startPhone({ apps: lab }, { folder: first.folder });
    expect(await second.texts(60_000)).toContain("Timer done");
    expect(second.target.device).toBeUndefined();
  });

  it.skipIf(process.platform === "win32")("is one private file", async () => {
    const { folder } = await openLab("Detail");
    expect(readdirSync(folder)).toEqual(["sim-state.json"]);
    expect(statSync(join(folder, "sim-state.json")).mode & 0o777).toBe(0o600);
  });

  it("makes one device of the targets that name the same file", async () => {
    const state = join(scratch(), "new", "phone.json");
    const [one, two] = [startPhone({ state }), startPhone({ state })];
    expect(one.target.device).toBe(`sim:${state}`);
    await one.tap("Settings");
    await two.tap("General");
    expect(await one.title()).toBe("General");
  });

  it("survives the loss of its screen or its app", async () => {
    const { folder } = await openLab("Detail");
    const withApp = (name) => startPhone({ apps: scratch({ "APP.md": appText(name) }) }, { folder });
    expect(await withApp("Lab").title()).toBe("main");
    expect(await withApp("Other").title()).toBe("Home Screen");
  });

  it("is not taken from, or written over, a file that holds something else", () => {
    const state = join(scratch({ "notes.json": '{"notes": []}' }), "notes.json");
    expect(() => startPhone({ state })).toThrow(InputError);
    expect(readFileSync(state, "utf8")).toBe('{"notes": []}');
  });
});

describe("secrets", () => {
  it("never keeps a password, though the field stays filled", async () => {
    const phone = await openLab("Form", "Password");
    await phone.type("swordfish");
    expect(savedText(phone)).not.toContain("swordfish");
    expect((await startPhone({ apps: lab }, { folder: phone.folder }).find("Password")).state).toContain(
      "filled",
    );
  });

  it("masks whatever else is typed, before JSON escapes it", async () => {
    const secret = 'say "marker"';
    const phone = startPhone({}, { mask: (text) => text.replaceAll(secret, "[hidden]") });
    await phone.tap("Messages", "Alice", "Message");
    await phone.type(`${secret}\n${secret}`);
    expect((await phone.find("Message")).value).toBe(secret);
    await phone.act({ kind: "open", url: `https://a.test/?${secret}` });
    await phone.key("3", "command");
    await phone.type(secret);
    expect(savedText(phone)).not.toContain("marker");
    expect(savedText(phone).match(/\[hidden\]/g)).toHaveLength(4);
  });

  it("masks text that turns out to be a secret after it was saved", async () => {
    let known = false;
    const phone = startPhone({}, { mask: (text) => (known ? text.replaceAll("marker", "***") : text) });
    await phone.tap("Search");
    await phone.type("marker");
    known = true;
    await phone.target.close();
    expect(savedText(phone)).not.toContain("marker");
  });
});
