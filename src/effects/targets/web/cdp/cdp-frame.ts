import type { CDPSession } from "playwright-core";
import { Frame, isStale } from "../frame.js";
import { AGENT, agentSource } from "../page/source.js";

/** Finds the session of a frame that runs in a process of its own. */
export type SessionFinder = (frameId: string) => Promise<CDPSession | undefined>;

const HANDLES = "reprise";

/** A document whose agent is in an isolated world. */
export class CdpFrame extends Frame {
  private world?: Promise<number>;

  constructor(
    private readonly session: CDPSession,
    private readonly id: string,
    private readonly findSession: SessionFinder,
  ) {
    super();
  }

  /** Call when the document with this frame id was replaced, here or in any frame within. */
  forget(frameId: string): void {
    if (frameId !== this.id)
      return this.children.forEach((child) => child instanceof CdpFrame && child.forget(frameId));
    this.world = undefined;
    this.forgetChildren();
  }

  override showsOtherProcess(): boolean {
    return this.descendants().some((frame) => frame instanceof CdpFrame && frame.session !== this.session);
  }

  protected async run(expression: string): Promise<unknown> {
    return (await this.evaluate(expression)).value;
  }

  async openClosedRoots(): Promise<void> {
    const { objectId = "" } = await this.evaluate(`${AGENT}.takeSuspects()`);
    const executionContextId = await this.world;
    const { result } = await this.session.send("Runtime.getProperties", { objectId, ownProperties: true });
    const hosts = result.flatMap(({ value }) => (value?.subtype === "node" ? [value.objectId] : []));
    await Promise.all(hosts.map((host) => this.openClosedRoot(host, executionContextId)));
    await this.session.send("Runtime.releaseObjectGroup", { objectGroup: HANDLES });
  }

  private async openClosedRoot(objectId: string | undefined, executionContextId: number | undefined) {
    const { node } = await this.session.send("DOM.describeNode", { objectId, depth: 0 });
    const root = node.shadowRoots?.find((each) => each.shadowRootType === "closed");
    if (!root) return;
    const { backendNodeId } = root;
    const { object } = await this.session.send("DOM.resolveNode", {
      backendNodeId,
      executionContextId,
      objectGroup: HANDLES,
    });
    await this.session.send("Runtime.callFunctionOn", {
      objectId: object.objectId,
      functionDeclaration: `function () { ${AGENT}.adoptRoot(this); }`,
    });
  }

  protected async findChild(elementId: number): Promise<CdpFrame | undefined> {
    const { objectId } = await this.evaluate(`${AGENT}.byId(${elementId})`);
    const { frameId } = (await this.session.send("DOM.describeNode", { objectId, depth: 0 })).node;
    if (!frameId) return undefined;
    return new CdpFrame((await this.findSession(frameId)) ?? this.session, frameId, this.findSession);
  }

  private async evaluate(expression: string) {
    const world = (this.world ??= this.createWorld());
    try {
      return await this.evaluateIn(await world, expression);
    } catch (error) {
      // Another call may have begun the next document's world already.
      if (this.world === world) this.forget(this.id);
      if (!isStale(error)) throw error;
      return this.evaluateIn(await (this.world ??= this.createWorld()), expression);
    }
  }

  private async createWorld(): Promise<number> {
    const world = await this.session.send("Page.createIsolatedWorld", {
      frameId: this.id,
      worldName: "reprise",
    });
    await this.evaluateIn(world.executionContextId, agentSource);
    return world.executionContextId;
  }

  private async evaluateIn(contextId: number, expression: string) {
    const { result, exceptionDetails } = await this.session.send("Runtime.evaluate", {
      expression,
      contextId,
      awaitPromise: true,
      objectGroup: HANDLES,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception?.description ?? exceptionDetails.text);
    return result as { value?: unknown; objectId?: string };
  }
}
