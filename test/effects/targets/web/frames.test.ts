import { describe, expect, it } from "vitest";
import { hasBrowser } from "../../../support/browser.js";
import { covers, find, signal, texts, useBrowser } from "./harness.js";

describe.runIf(hasBrowser())("frames", () => {
  const web = useBrowser();

  describe.each([
    ["of the same site", (html) => web.site.page(html)],
    ["of another site", (html) => web.site.elsewhere(html)],
  ])("%s", (_kind, address) => {
    const frame = (html, style = "") =>
      `<iframe src="${address(`<body style="margin: 0">${html}`)}" style="position: absolute; left: 100px; top: 50px; border: 5px solid; ${style}"></iframe>`;

    it("are read at their offset, clipped, tapped and typed into", async () => {
      const screen = await web.show(
        frame(`<button onclick="setTimeout(() => this.append(' done'), 150)">Go</button>
          <input type="password" placeholder="Secret"><p style="margin-top: 400px">Far</p>`),
      );
      expect(texts(screen)).toEqual(["Go", "Secret"]);
      expect(find(screen, "Go").box).toMatchObject({ x: 105, y: 55 });
      expect(screen.more).toEqual(["below"]);
      expect(texts(await web.tap("Go"))).toContain("Go done");
      await web.tap("Secret");
      expect(await web.target.act({ kind: "type", text: "abc" }, signal)).toEqual({ secure: true });
      expect(texts(await web.scroll("up", "Far"))).toEqual(["Far"]);
    });

    it("can be covered from outside", async () => {
      const banner = `<div style="position: fixed; inset: 0 0 auto; height: 100px; background: gold">Notice</div>`;
      const screen = await web.show(
        frame(`<button>Under</button><p style="margin-top: 60px">Clear</p>`) + banner,
      );
      expect(texts(screen)).toEqual(["Notice", "Clear"]);
      expect(covers(screen)).toEqual({ Under: 'the banner "Notice"' });
    });

    it("are followed when scaled, nested and navigated", async () => {
      const link = `<a href="${web.site.page("<p>Arrived</p>")}">Onward</a>`;
      await web.show(frame(frame(link), "scale: 0.5; width: 600px; height: 400px"));
      expect(texts(await web.tap("Onward"))).toEqual(["Arrived"]);
    });
  });

  it("reads the page around a frame that never finishes loading", async () => {
    const screen = await web.visit("stuck-frame.html");
    expect(texts(screen)).toContain("Outside the frame");
    expect(screen.busy).toMatch(/loading/);
  });

  it("reads the page around a frozen frame, and says so", async () => {
    await web.show(
      `<p>Outside</p><iframe src="${web.site.elsewhere(`<button onclick="setTimeout(() => { for (;;); })">Freeze</button>`)}"></iframe>`,
    );
    const screen = await web.tap("Freeze");
    expect(texts(screen)).toEqual(["Outside"]);
    expect(screen.busy).toBe("a frame does not answer");
  });
});
