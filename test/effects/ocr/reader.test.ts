import { randomBytes } from "node:crypto";
import { afterEach, describe, expect, it, vi } from "vitest";
import { Tesseract } from "../../../src/native/tesseract/index.js";
import { draw, hasTesseract, signal, startReader, text, textsOf, WINDOW } from "./support.js";

const list = (top, last = "Battery") =>
  draw(["General", "Display", "Privacy", last].map((label, row) => text(label, 20, top + row * 44)));

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

describe.skipIf(!(await hasTesseract()))("the reader", () => {
  it("reads the same pixels once, also when the looks overlap", async () => {
    const reader = startReader();
    const bitmap = await list(40);
    const [one, other] = await Promise.all([0, 1].map(() => reader.read(bitmap, WINDOW, signal)));
    // Unaligned, and with other values in the bytes that mean nothing.
    const data = Buffer.concat([Buffer.of(0), bitmap.data]).subarray(1);
    for (let index = 3; index < data.length; index += 4) data[index] = index;
    one.elements.length = 0;
    expect(await reader.read({ ...bitmap, data }, WINDOW, signal)).toEqual(other);
    expect(textsOf(other)).toEqual(["General", "Display", "Privacy", "Battery"]);
    expect(reader.reads).toBe(1);
  });

  it("gives the same pixels new boxes in a window of another size", async () => {
    const [reader, bitmap] = [startReader(), await list(40)];
    const small = await reader.read(bitmap, WINDOW, signal);
    const large = await reader.read(bitmap, { size: { w: 960, h: 700 }, phone: false }, signal);
    expect(large.elements.map(({ box }) => box.y)).toEqual(small.elements.map(({ box }) => box.y * 2));
  });

  it("recognises only the lines that are new, with the result of a full read", async () => {
    const reader = startReader();
    await reader.read(await list(40), WINDOW, signal);
    const readLine = vi.spyOn(Tesseract.prototype, "readLine");
    await reader.read(await list(77), WINDOW, signal);
    expect(readLine).not.toHaveBeenCalled();
    const changed = await list(77, "Storage");
    const screen = await reader.read(changed, WINDOW, signal);
    expect(readLine.mock.calls.length).toBeLessThanOrEqual(3);
    expect(textsOf(screen).at(-1)).toBe("Storage");
    expect(screen).toEqual(await startReader().read(changed, WINDOW, signal));
  });

  it("stops when aborted, but not for another who waits for the same frame", async () => {
    const [reader, bitmap] = [startReader(), await list(40)];
    const leaving = new AbortController();
    const [left, stayed] = [leaving.signal, signal].map((one) => reader.read(bitmap, WINDOW, one));
    leaving.abort(new Error("Cancelled"));
    await expect(left).rejects.toThrow("Cancelled");
    expect(textsOf(await stayed)).toHaveLength(4);

    const [alone, next] = [new AbortController(), await list(50)];
    const aborted = reader.read(next, WINDOW, alone.signal);
    alone.abort(new Error("Cancelled"));
    await expect(aborted).rejects.toThrow("Cancelled");
    expect(textsOf(await reader.read(next, WINDOW, signal))).toHaveLength(4);
    expect(reader.reads).toBe(2);
  });

  it("can be closed in the middle of a line", async () => {
    const reader = startReader();
    const { readLine } = Tesseract.prototype;
    let closing;
    vi.spyOn(Tesseract.prototype, "readLine").mockImplementation(function (strip) {
      const words = readLine.call(this, strip);
      closing ??= reader.close();
      return words;
    });
    await expect(reader.read(await list(40), WINDOW, signal)).rejects.toThrow(/closed/);
    await closing;
    await expect(reader.read(await list(40), WINDOW, signal)).rejects.toThrow(/closed/);
  });

  it.each([
    [1, 2],
    [2000, 3],
    [320, 240],
  ])("finds no dialog or switch in %i x %i pixels of noise", async (width, height) => {
    const bitmap = { width, height, data: randomBytes(width * height * 4) };
    const screen = await startReader().read(bitmap, { size: { w: width, h: height }, phone: false }, signal);
    expect(screen.dialog).toBeUndefined();
    expect(screen.elements.filter(({ role }) => role === "switch")).toEqual([]);
  });

  it("reports its engine as healthy", async () => {
    expect(await startReader().checkHealth()).toEqual([
      { name: "ocr", level: "ok", detail: expect.stringMatching(/^Tesseract \S+ reads eng$/) },
    ]);
  });

  it.each([[["qqq"]], [["en-US", "qqq"]]])("names the data to install for %j", async (languages) => {
    const reader = startReader({ languages });
    await expect(reader.read(await list(40), WINDOW, signal)).rejects.toThrow(
      "apt install tesseract-ocr-qqq`",
    );
    expect(await reader.checkHealth()).toMatchObject([{ level: "fail" }]);
  });

  it("says how to install a missing library, and reads once it is there", async () => {
    vi.stubEnv("REPRISE_TESSERACT_PATH", "/nowhere/libtesseract.so");
    const [reader, bitmap] = [startReader(), await list(40)];
    await expect(reader.read(bitmap, WINDOW, signal)).rejects.toThrow(/nowhere.*apt install libtesseract5/);
    expect(await reader.checkHealth()).toMatchObject([
      { level: "fail", detail: expect.stringContaining("brew") },
    ]);
    vi.unstubAllEnvs();
    expect(textsOf(await reader.read(bitmap, WINDOW, signal))).toHaveLength(4);
  });
});

it("calls a uniform picture blank, without reading it", async () => {
  const reader = startReader();
  const screen = await reader.read(await draw([], { paper: "#123" }), WINDOW, signal);
  expect(screen).toEqual({ size: WINDOW.size, elements: [], source: "ocr", blank: true });
  expect(reader.reads).toBe(0);
});

it("refuses a picture with too few bytes", async () => {
  const bitmap = { width: 10, height: 10, data: Buffer.alloc(40) };
  await expect(startReader().read(bitmap, WINDOW, signal)).rejects.toThrow(/10x10 pixels in 40 bytes/);
});
