import { z } from "zod";

export const PAGE_COLOUR = [40, 110, 200] as const;
export const BUTTON_LABEL = "Press me";

export const pageStateSchema = z.object({
  moves: z.number(),
  clicks: z.number(),
  /** The sum of the wheel's distances, positive towards the end of the page. */
  scrolled: z.number(),
  pinches: z.number(),
  text: z.string(),
  allSelected: z.boolean(),
  shiftDown: z.boolean(),
  buttonDown: z.boolean(),
  pressed: z.boolean(),
});

/** What has reached the self-test's window so far. */
export type PageState = z.infer<typeof pageStateSchema>;

/** One text area fills the window, so a click anywhere near the middle gives it the keys. */
export function pageOf(title: string): string {
  return `<!doctype html>
<meta charset="utf-8">
<title>${title}</title>
<style>
  body { margin: 0; height: 100vh; display: flex; flex-direction: column; color: white;
    background: rgb(${PAGE_COLOUR.join()}); font: 16px sans-serif; }
  textarea { flex: 1; border: 0; outline: 0; resize: none; background: none; color: inherit; font: inherit; }
</style>
<p>reprise is testing itself here. Leave the mouse and keyboard alone. <button>${BUTTON_LABEL}</button></p>
<textarea spellcheck="false" autocorrect="off" autocapitalize="off"></textarea>
<script>
  const field = document.querySelector("textarea");
  const state = { moves: 0, clicks: 0, scrolled: 0, pinches: 0, shiftDown: false, buttonDown: false, pressed: false };
  const on = (type, note) => addEventListener(type, note, { passive: false });
  const pinch = (event) => { event.preventDefault(); state.pinches++; };
  on("mousemove", () => state.moves++);
  on("mousedown", () => (state.buttonDown = true));
  on("mouseup", () => (state.buttonDown = false));
  on("wheel", (event) => (event.ctrlKey ? pinch(event) : (state.scrolled += event.deltaY)));
  on("gesturechange", pinch);
  on("keydown", (event) => event.key === "Shift" && (state.shiftDown = true));
  on("keyup", (event) => event.key === "Shift" && (state.shiftDown = false));
  field.onclick = () => state.clicks++;
  document.querySelector("button").onclick = () => (state.pressed = true);
  async function report() {
    const text = field.value;
    const allSelected = text !== "" && field.selectionEnd - field.selectionStart === text.length;
    await fetch(location.href, { method: "POST", body: JSON.stringify({ ...state, text, allSelected }) });
    setTimeout(() => report().catch(() => close()), 40);
  }
  requestAnimationFrame(report);
</script>`;
}
