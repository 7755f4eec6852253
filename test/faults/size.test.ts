import sharp from "sharp";
import { expect, test } from "vitest";
import { inLab, onEachTarget } from "../support/lab.js";
import { elementIn, elementsIn, workspace } from "../support/workspace.js";

const bytes = (text) => Buffer.byteLength(JSON.stringify(text));
const sizeOf = ({ data }) => sharp(Buffer.from(data, "base64")).metadata();

onEachTarget("replies stay small", (lab) => {
  async function openTable(space) {
    if (lab.kind === "web") return space.connect("--target", lab.target("huge.html"), "--yolo");
    const rows = Array.from({ length: 5000 }, (_, index) => `- element row: "Item ${index + 1}"`);
    const app = space.write(
      "APP.md",
      ["---", "app: Table", "---", "## Simulator Screen main", ...rows].join("\n"),
    );
    const agent = await space.connect("--target", `sim:${app}`, "--yolo");
    await agent.ok("launch_app", { name: "Table" });
    return agent;
  }

  test("a table of 5,000 rows is listed as far as it shows, with the way to the rest", async () => {
    const agent = await openTable(workspace());
    const look = await agent.look();
    expect(look).toContain("More lies below, not listed: use scroll_to or swipe.");
    const wait = await agent.ok("run_steps", { steps: ['Wait for "Item 2" to appear'] });
    const scrolled = await agent.ok("scroll_to", { label: "Item 70" });
    expect(scrolled).toContain('- "Item 70" at');
    for (const reply of [look, wait, scrolled]) expect(bytes(reply)).toBeLessThan(20_000);
  });

  test("a batch of 500 long steps, and its journal, are cut and paged", async () => {
    const agent = await inLab(workspace(), lab);
    const batch = await agent.ok("run_steps", {
      steps: Array(500).fill(`Verify "${"absent ".repeat(12)}" is NOT visible`),
    });
    expect(batch).toMatch(/\d+ earlier steps passed; journal_show lists them/);
    const shown = await agent.ok("journal_show");
    expect(shown).toMatch(/Page 1 of \d+\. Pass page: 2 for more\.$/);
    for (const reply of [batch, shown]) expect(bytes(reply)).toBeLessThan(20_000);
    expect(await agent.ok("journal_show", { page: 2 })).toContain("assert_not_visible");
    expect(await agent.refused("journal_show", { page: 99 })).toContain("There is no page 99");
  });

  test("a pixel of a picture is a point, or the reply says how to make it one", async () => {
    const agent = await inLab(workspace(), lab);
    const look = await agent.call("describe_screen");
    const [, width, height] = /(\d+)x(\d+) points/.exec(look.text).map(Number);
    expect(await sizeOf(look.image)).toMatchObject({ width, height, format: "png" });
    expect(look.text).not.toContain("factor");
    const crop = await agent.call("screenshot", { region: [10, 20, 200, 100], scale: 0.5 });
    expect(await sizeOf(crop.image)).toMatchObject({ width: 100, height: 50 });
    expect(crop.text).toContain("by the factor 2, then add (10, 20)");
    expect(await agent.refused("screenshot", { region: [9000, 0, 5, 5] })).toContain(
      "holds none of the window",
    );
    expect(await agent.refused("screenshot", { region: [1, 2, 3] })).toContain("region");
  });

  if (lab.kind !== "web") return;

  test("a crowded page is cut, and offset and query reach the rest", async () => {
    const agent = await workspace().connect("--target", lab.target(), "--yolo");
    const opened = await agent.ok("open_url", { url: lab.target("dense.html").slice("web:".length) });
    expect(opened).toMatch(/\d+ more elements are left out/);
    const look = await agent.look();
    for (const reply of [opened, look]) expect(bytes(reply)).toBeLessThan(20_000);
    const offset = Number(/pass offset (\d+)/.exec(look)[1]);
    expect(elementsIn(look)).toHaveLength(offset);
    const [next] = elementsIn(await agent.look({ offset }));
    expect(look).not.toContain(`[ref=${next.ref}]`);
    expect(elementIn(await agent.look({ query: next.text }), next.text)).toEqual(next);
  });

  test("a tall screen of noise gives an image within 1568 px and 1 MB", async () => {
    const space = workspace({ REPRISE_BROWSER_WIDTH: "1290", REPRISE_BROWSER_HEIGHT: "2796" });
    const agent = await space.connect("--target", lab.target("noise.html"));
    const { image, text } = await agent.call("screenshot");
    expect(await sizeOf(image)).toMatchObject({ width: 723, height: 1568 });
    expect(image.data.length).toBeLessThan(1_000_000);
    expect(text).toContain("by the factor 1.7842");
  });
});
