import sharp from "sharp";
import { expect, it } from "vitest";
import { cutToFit, textWidth, wrap } from "../../../../src/effects/targets/sim/draw/measure.js";
import { openApp, openLab, signal, startPhone } from "./support.js";

/** How much the pixels in a box of points differ from one another. */
async function contrastIn(png, { x, y, w, h }) {
  const region = { left: x * 2, top: y * 2, width: w * 2, height: h * 2 };
  const { channels } = await sharp(await sharp(png).extract(region).toBuffer()).stats();
  return channels[0].max - channels[0].min;
}

it("draws two pixels a point, with ink in the box of every element", async () => {
  const phone = startPhone();
  const steps = [
    () => phone.tap("Settings"),
    () => phone.key("2", "command"),
    () => phone.key("3", "command"),
    () => phone.key("1", "command"),
  ];
  for (const step of steps) {
    await step();
    const png = await phone.picture();
    expect(await sharp(png).metadata()).toMatchObject({ format: "png", width: 780, height: 1688 });
    for (const { box, text } of (await phone.look()).elements) {
      expect(await contrastIn(png, box), text).toBeGreaterThan(80);
    }
  }
});

it("shows the moment of the capture, however late it is encoded", async () => {
  const phone = await openLab("Form", "Name");
  const before = await phone.picture();
  const picture = await phone.target.capture(signal);
  await phone.type("Later");
  expect((await picture.encode()).bytes.equals(before)).toBe(true);
  expect((await phone.picture()).equals(before)).toBe(false);
});

it("draws markup and control characters as text", async () => {
  const phone = await openLab("Form", "Name");
  await phone.type('</text><rect width="999" height="999"/>&x; ]]> \u0000\u001b\ud800\uffff');
  await phone.tap("Submit");
  const png = await phone.picture();
  const { dominant } = await sharp(png).stats();
  expect(dominant.r).toBeGreaterThan(230);
  expect(await contrastIn(png, (await phone.look()).elements[3].box)).toBeGreaterThan(200);
});

it("draws all passwords of one length alike", async () => {
  const pictures = [];
  for (const password of ["iiii", "WWWW"]) {
    const phone = await openLab("Form", "Password");
    await phone.type(password);
    pictures.push(await phone.picture());
  }
  expect(pictures[0].equals(pictures[1])).toBe(true);
});

it("keeps long text out of the margin, and reports all of it", async () => {
  const long = "Wide words MMMM ".repeat(12).trim();
  const kinds = ["row", "button", "text", "textfield", "header", "switch"];
  const phone = await openApp(`- title: ${long}`, ...kinds.map((kind) => `- element ${kind}: ${long}`));
  expect((await phone.texts()).slice(1)).toEqual(Array(7).fill(long));
  expect(await contrastIn(await phone.picture(), { x: 378, y: 60, w: 12, h: 760 })).toBe(0);
});

it("wraps at spaces, splits a word only if it must, and cuts with an ellipsis", () => {
  const font = { size: 17 };
  const width = textWidth("one two", font);
  expect(wrap("one two three", font, width, 5)).toEqual(["one two", "three"]);
  expect(wrap("x".repeat(30), font, width, 9).join("")).toBe("x".repeat(30));
  expect(cutToFit("one two three", font, width)).toMatch(/^one.*…$/);
});
