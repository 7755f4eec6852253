import type { Frame as PlaywrightFrame } from "playwright-core";
import { Frame } from "../frame.js";
import { AGENT, sharedWorldSource } from "../page/source.js";
import { ignore } from "../waiting.js";

/** A document whose agent shares the page's own world. */
export class PortableFrame extends Frame {
  constructor(private readonly frame: PlaywrightFrame) {
    super();
  }

  /** The agent has all that a script made, and nothing here can open the others. */
  async openClosedRoots(): Promise<void> {
    await this.run(`void ${AGENT}.takeSuspects()`);
  }

  protected async findChild(elementId: number): Promise<Frame | undefined> {
    const handle = await this.frame.evaluateHandle<Element>(`${AGENT}.byId(${elementId})`);
    const child = await handle.asElement()?.contentFrame();
    handle.dispose().catch(ignore);
    return child ? new PortableFrame(child) : undefined;
  }

  /** A blank page, an error page or a popup's first may have come without the agent. */
  protected async run(expression: string): Promise<unknown> {
    const answer = await this.frame.evaluate(`Object.hasOwn(globalThis, "${AGENT}") ? ${expression} : false`);
    if (answer !== false) return answer;
    return this.frame.evaluate(`(() => { ${sharedWorldSource}; return ${expression}; })()`);
  }
}
