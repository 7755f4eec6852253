import { expect, test } from "vitest";
import { differs } from "../../src/effects/bitmaps.js";
import { Vault } from "../../src/effects/vault.js";
import { echoOf, likelyField } from "../../src/screen/echo.js";
import { topHitNamed } from "../../src/screen/ios.js";

/** Each is a text, or [text, x, y]. */
function read(...lines) {
  const elements = lines.map((line, index) => {
    const [text, x = 20, y = 100 + index * 60] = [line].flat();
    return { text, role: "text", box: { x, y, w: 80, h: 16 } };
  });
  return { size: { w: 400, h: 900 }, source: "ocr", elements };
}

test.for([
  ["Hello world", "He1lo wor|d", "shown"],
  ["5551234567", "(555) 123-4567", "shown"],
  ["a@b.test", 'a"b.test', "missing"],
  ["-12.50", "1250", "missing"],
  ["-12.50", "−12,50", "shown"],
  ["teh cat", "the cat", "missing"],
  ["Name", "Name", "missing"],
  ["hunter22", "••••••••", "dots"],
  ["a long note that has scrolled out of its field", "olled out of its field", "partly"],
  ["Tokyo 東京", "Tokyo RR", "partly"],
  ["Tokyo 東京", "old news", "missing"],
  ["東京", "RR", "unreadable"],
])("%j read back as %j is %s", ([typed, shown, echo]) => {
  expect(echoOf(typed, read("Name"), read(shown))).toBe(echo);
});

test("a touch under or beside a password's label is in a password field, and one over it is not", () => {
  const screen = read(["Email", 20, 100], ["Password", 20, 180]);
  const roleAt = (x, y) => likelyField(screen, { x, y })?.role;
  expect([roleAt(200, 225), roleAt(300, 188), roleAt(200, 140)]).toEqual(["password", "password", "text"]);
});

test("a password typed over another is dots, and its dots are a password field", () => {
  expect(echoOf("right1", read("••••••••••••"), read("••••••"))).toBe("dots");
  expect(likelyField(read("••••••"), { x: 40, y: 108 }).role).toBe("password");
});

test("Spotlight's hit is in the row under its heading, in any language, and never the query or a suggestion", () => {
  const results = (heading, ...row) =>
    read(
      [heading, 20, 70],
      ["25", 20, 120],
      ...row.map((name, index) => [name, 20 + index * 90, 180]),
      ["notes", 60, 280],
      ["Notes", 60, 840],
    );
  expect(topHitNamed(results("Top Hit", "Notion", "Notes"), "Notes").box).toMatchObject({ x: 110, y: 180 });
  expect(topHitNamed(results("Top Hit", "Notion"), "Notes")).toBeUndefined();
  const foreign = results("Beste resultaat", "Notes");
  expect(topHitNamed(foreign, "Notes")).toBeUndefined();
  foreign.elements.push({ text: "", role: "icon", box: { x: 25, y: 105, w: 62, h: 62 } });
  expect(topHitNamed(foreign, "Notes").box.y).toBe(180);
});

test("a secret that OCR misreads, or sees the end of, is masked, and the words around it are not", () => {
  const vault = new Vault();
  vault.addSecret("correct-horse-battery");
  const { elements } = vault.maskScreen(
    read("c0rrect-horse-batterv", "ect-horse-battery", "Battery", "Correct"),
  );
  expect(elements.map(({ text }) => text)).toEqual([
    "‹part of a secret›",
    "‹part of a secret›",
    "Battery",
    "Correct",
  ]);
});

test("noise and a caret are no change, and a letter is", () => {
  const frame = (w = 0, h = 0, grey = 0) => {
    const data = Buffer.alloc(100 * 100 * 4, 200);
    for (let y = 10; y < 10 + h; y++) data.fill(grey, (y * 100 + 10) * 4, (y * 100 + 10 + w) * 4);
    return { width: 100, height: 100, data };
  };
  const changes = (...mark) => differs(frame(), frame(...mark), { w: 100, h: 100 });
  expect([changes(80, 80, 185), changes(2, 22), changes(7, 9), changes(1, 80)]).toEqual([
    false,
    false,
    true,
    true,
  ]);
});
