import { expect, test } from "vitest";
import { withoutClocks } from "../../src/screen/clocks.js";
import { findLabel } from "../../src/screen/find.js";
import { isDestructive } from "../../src/screen/risk.js";
import { says } from "../../src/screen/words.js";

test.for([
  ["12 min", "min", true],
  ["Réglages", "REGLAGES", true],
  ["打开设置", "设置", true],
  ["Contacts", "On", false],
  ["Not connected", "connected", false],
  ["Don’t Allow", "Allow", false],
  ["$1.50", "50", false],
])("%j says %j: %s", ([text, words, expected]) => {
  expect(says(text, words)).toBe(expected);
});

test.for([
  ["Wi-Fi", ["wi-fi", "Wi-Fi", "Wi-Fi Calling"], "Wi-Fi"],
  ["Cart", ["Cart (2)"], "Cart (2)"],
  ["Track", ["Ask App Not to Track"], "missing"],
  ["all", ["Delete all"], "missing"],
  ["Bob", ["Bobby"], "missing"],
  ["Open", ["Open", "Open"], "ambiguous"],
])("a tap on %j among %j finds %s", ([text, labels, expected]) => {
  const elements = labels.map((label, y) => ({ text: label, role: "button", box: { x: 0, y, w: 9, h: 1 } }));
  const finding = findLabel({ size: { w: 9, h: 9 }, elements }, { text });
  expect(finding.element?.text ?? finding.kind).toBe(expected);
});

test.for([
  ["Place Order", "button", true],
  ["Löschen", undefined, true],
  ["发送", "button", true],
  ["Déconnexion", "button", true],
  ["Überweisen", "text", true],
  ["Realizar pedido", undefined, true],
  ["Konto löschen", "text", true],
  ["Supprimer le compte", "text", true],
  ["立即支付", "text", true],
  ["Milch kaufen", "text", false],
  ["Buy milk", "text", false],
  ["Delete after 30 days", "checkbox", false],
  ["Sender", "button", false],
])("%j as a %s is destructive: %s", ([label, role, expected]) => {
  expect(isDestructive(label, role)).toBe(expected);
});

test("times, dates and ages are clocks, and counts and versions are not", () => {
  expect(withoutClocks("9:41 PM, Tue, Mar 3, 2026, 5 min ago")).toBe("◷, ◷, ◷");
  expect(withoutClocks("3 items, iOS 18.2")).toBe("3 items, iOS 18.2");
});
