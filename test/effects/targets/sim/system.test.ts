import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { InputError, Refusal } from "../../../../src/model/errors.js";
import { screenSchema, touchPoint } from "../../../../src/model/screen.js";
import { appText, scratch, signal, startPhone } from "./support.js";

const middle = { x: 195, y: 400 };

describe("installing apps", () => {
  it("starts on the home screen with the bundled apps", async () => {
    const screen = await startPhone().look();
    expect(screenSchema.parse(screen)).toStrictEqual(screen);
    expect(screen).toMatchObject({ title: "Home Screen", size: { w: 390, h: 844 } });
    expect(screen).not.toHaveProperty("app");
    expect(screen.elements.map(({ role, text }) => `${role} ${text}`)).toEqual([
      "status 9:41",
      "icon Messages",
      "icon Settings",
      "icon Shop",
      "button Search",
    ]);
  });

  it("searches a folder, passing over files of guidance alone", async () => {
    const apps = scratch({
      "deep/down/app.MD": appText("Found"),
      "guide/APP.md": "## Tips\n- None",
      "other/README.md": appText("Unseen"),
    });
    expect(await startPhone({ apps }).texts()).toEqual(["9:41", "Found", "Search"]);
  });

  it("prefers the file without a locale when two describe one app", async () => {
    const apps = scratch({
      "a/APP.md": appText("Atlas\nlocale: fr_FR", "- title: Cartes"),
      "b/APP.md": appText("Atlas", "- title: Maps"),
    });
    const phone = startPhone({ apps });
    await phone.launch("Atlas");
    expect(await phone.title()).toBe("Maps");
  });

  it("names what it cannot use", () => {
    const folder = scratch({ "bad/APP.md": appText("Bad", "- element rwo: A"), "prose/APP.md": "# Prose" });
    const starting = (path) => () => startPhone({ apps: join(folder, path) });
    expect(starting("gone")).toThrow(InputError);
    expect(starting("gone")).toThrow(/gone: it does not exist/);
    expect(starting("bad")).toThrow(/APP\.md:7: /);
    expect(starting("prose")).toThrow(/No APP\.md under/);
    expect(starting("prose/APP.md")).toThrow(/describes no screen/);
  });

  it("reports a destination that leads nowhere in its health", async () => {
    const { target } = startPhone({ apps: scratch({ "APP.md": appText("A", "- element row: B → c") }) });
    expect((await target.checkHealth(signal)).map(({ level }) => level)).toEqual(["ok", "warn", "ok"]);
  });

  it("pages the home screen", async () => {
    const files = Array.from({ length: 30 }, (_, n) => [`${n}/APP.md`, appText(`App ${n + 10}`)]);
    const phone = startPhone({ apps: scratch(Object.fromEntries(files)) });
    expect((await phone.look()).more).toEqual(["right"]);
    await phone.swipe(middle, -150, 0);
    await phone.scroll("left");
    expect((await phone.look()).more).toEqual(["left"]);
    await phone.tap("App 39");
    expect((await phone.look()).app).toBe("App 39");
  });
});

describe("launching", () => {
  it("takes a whole name or Spotlight name, whatever its case and accents", async () => {
    const phone = startPhone({ apps: scratch({ "APP.md": appText("Météo\nspotlight_name: Forecast") }) });
    for (const name of ["METEO", "forecast"]) {
      await phone.act({ kind: "home" });
      await phone.launch(name);
      expect((await phone.look()).app).toBe("Météo");
    }
    await expect(phone.launch("Met")).rejects.toThrow(Refusal);
    await expect(phone.launch("Met")).rejects.toThrow(/one of: "Météo"/);
  });

  it("resumes an app where it was, until it is reset", async () => {
    const phone = startPhone();
    await phone.tap("Settings", "Airplane Mode", "General");
    await phone.key("1", "command");
    await phone.launch("Settings");
    expect(await phone.title()).toBe("General");
    await phone.act({ kind: "reset", name: "settings" });
    expect(await phone.title()).toBe("Home Screen");
    await phone.launch("Settings");
    expect((await phone.find("Airplane Mode")).state).toEqual(["unchecked"]);
  });

  it("opens an address in a browser that admits it has no network", async () => {
    const phone = startPhone();
    await phone.act({ kind: "open", url: "https://shop.test/a" });
    expect(await phone.look()).toMatchObject({ app: "Safari", url: "https://shop.test/a" });
    expect(await phone.texts()).toEqual(expect.arrayContaining(["https://shop.test/a", "No network"]));
  });

  it.each([
    ["launch", null, (phone) => phone.launch("shop")],
    ["its icon", null, (phone) => phone.tap("Shop")],
    ["a Spotlight hit", "3", (phone) => phone.tap("Shop")],
    ["Return in Spotlight", "3", (phone) => phone.type("sho\n")],
    ["its card", "2", (phone) => phone.tap("Shop")],
    ["an address", null, (phone) => phone.act({ kind: "open", url: "https://shop.test/" })],
  ])("refuses what is blocked by way of %s, and changes nothing", async (_, shortcut, open) => {
    const blocked = new Set();
    const checkApp = (name) => {
      if (blocked.has(name)) throw new Refusal("Blocked");
    };
    const phone = startPhone({}, { checkApp });
    await phone.launch("Shop");
    await phone.key(shortcut ?? "1", "command");
    blocked.add("Shop").add("shop.test");
    const before = await phone.look();
    await expect(open(phone)).rejects.toThrow("Blocked");
    expect(await phone.look()).toEqual(before);
  });
});

describe("Spotlight", () => {
  it.each([
    ["the pill", (phone) => phone.tap("Search")],
    ["a swipe down", (phone) => phone.swipe(middle, 0, 150)],
    ["command+3", (phone) => phone.key("3", "command")],
  ])("opens by %s and closes by Escape", async (_, open) => {
    const phone = startPhone();
    await open(phone);
    expect(await phone.title()).toBe("Spotlight");
    await phone.key("escape");
    expect(await phone.title()).toBe("Home Screen");
  });

  it("opens the top hit on Return, and stays when there is none", async () => {
    const phone = startPhone();
    await phone.tap("Search");
    await phone.type("sz\n");
    expect(await phone.texts()).toContain("No Results");
    await phone.key("delete");
    expect((await phone.texts()).slice(2, 5)).toEqual(["Settings", "Shop", "Messages"]);
    await phone.key("return");
    expect((await phone.look()).app).toBe("Settings");
  });
});

describe("the app switcher", () => {
  it("shows recent apps and returns to one", async () => {
    const phone = startPhone();
    for (const name of ["Shop", "Messages", "Settings"]) await phone.launch(name);
    await phone.swipe({ x: 195, y: 838 }, 0, -300);
    expect(await phone.look()).toMatchObject({ title: "App Switcher", more: ["left"] });
    await phone.swipe(middle, 150, 0);
    await phone.tap("Shop");
    expect((await phone.look()).app).toBe("Shop");
  });

  it("force-quits the card that is swiped up", async () => {
    const phone = startPhone();
    await phone.launch("Shop");
    await phone.launch("Settings");
    await phone.tap("General");
    await phone.key("2", "command");
    await phone.swipe(touchPoint(await phone.find("Settings")), 0, -300);
    expect(await phone.texts()).toEqual(["9:41", "Shop"]);
    await phone.launch("Settings");
    expect(await phone.title()).toBe("Settings");
  });
});

it("refuses a touch off the screen and a key that does not exist", async () => {
  const phone = startPhone();
  await expect(phone.act({ kind: "tap", at: { x: 390, y: 10 } })).rejects.toThrow(Refusal);
  await expect(phone.key("f13")).rejects.toThrow(Refusal);
});
