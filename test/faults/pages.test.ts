import { describe, expect, onTestFinished, test } from "vitest";
import { hasBrowser } from "../support/browser.js";
import { FREEZE, labRoutes, serve } from "../support/site.js";
import { skillOf, workspace } from "../support/workspace.js";

describe.runIf(hasBrowser())("on a page of its own", () => {
  async function onPage(body) {
    const space = workspace();
    space.write("index.html", `<!doctype html><meta charset="utf-8"><title>Page</title>${body}`);
    const site = await serve(space.cwd, { routes: labRoutes });
    onTestFinished(() => site.close());
    return { space, agent: await space.connect("--target", `web:${site.url}`, "--yolo") };
  }

  test("a longer label is not taken while the very one may yet appear, nor where it means something else", async () => {
    const { agent } =
      await onPage(`<p id="said">Ready</p><p onclick="said.textContent = 'Hit ' + event.target.textContent">
      <button>Cancel subscription</button><button>Disable backup</button><button>Report card</button><button>Bob Marley</button>
      <button onclick="setTimeout(() => this.insertAdjacentHTML('afterend', '<button>Bob</button>'), 900)">Load</button>`);
    for (const text of ["Cancel", "backup"])
      expect(await agent.refused("tap", { text })).toContain("Nothing was tapped");
    expect(await agent.ok("run_steps", { steps: ['Tap "Load"', 'Tap "Bob"'] })).toContain('- "Hit Bob" at');
    expect(await agent.tap("Marley")).toContain('"Hit Bob Marley"');
  });

  test("text that loses a sign, a line or all of itself is an error, and text that gains a layout is not", async () => {
    const { agent } = await onPage(`
      <label>Amount <input oninput="value = value.replace(/\\D/g, '')"></label>
      <label>Full <input maxlength="4" value="1111"></label>
      <label>Note <textarea maxlength="5"></textarea></label>
      <label>Card <input oninput="value = value.replace(/\\D/g, '').replace(/(....)(?=.)/g, '$1-')"></label>`);
    for (const [field, text] of [
      ["Amount", "-12.50"],
      ["Full", "11"],
      ["Note", "line one\nline two"],
    ]) {
      await agent.tap(field);
      expect(await agent.refused("type_text", { text })).toContain("did not arrive whole");
    }
    await agent.tap("Card");
    expect(await agent.ok("type_text", { text: "4242 4242 4242" })).toContain('value="4242-4242-4242"');
  });

  test("a skill cannot delete by Return, in a form or after Tab", async () => {
    const { space, agent } = await onPage(
      `<form onsubmit="said.textContent = 'Gone'; return false"><label>Name <input></label><p><button>Delete account</button></form><p id="said">Here`,
    );
    for (const keys of [["Press **Return**"], ["Press **Tab**", "Press **Space**"]]) {
      space.write("a.md", skillOf('Tap "Name"', 'Type "me"', ...keys));
      expect(await agent.refused("run_skill", { name: "a" })).toContain('could press "Delete account"');
    }
    expect(await agent.look()).toContain('"Here"');
  });

  test("a password that is shown and then edited stays secret", async () => {
    const { space, agent } = await onPage(
      `<label>Key <input id="key" type="password"></label><button onclick="key.type = 'text'">Reveal</button>`,
    );
    const steps = [
      'Tap "Key"',
      'Type "S3cr3t-MARKER"',
      'Tap "Reveal"',
      'Tap "Key"',
      "Press **Left**",
      "Press **Delete**",
    ];
    await agent.ok("run_steps", { steps });
    expect(await agent.look()).toContain("‹part of a secret›");
    expect([agent.heard.replies.includes("S3cr3t"), space.filesHolding("S3cr3t")]).toEqual([false, []]);
  });

  test("launch_app recovers a frozen page", async () => {
    const { agent } = await onPage(`<button onclick="${FREEZE}">Freeze</button>`);
    await agent.refused("tap", { text: "Freeze" });
    expect(await agent.ok("launch_app", { name: "Page" })).toContain('"Freeze"');
  });
});
