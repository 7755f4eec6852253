/*
 * The functions of this folder run in the browser, and travel there as their own source text.
 * So each may import types only, and gets the others as arguments.
 */
import { MAX_VALUE_LENGTH } from "../../../../model/screen.js";
import { createAgent } from "./agent.js";
import { createAnimations } from "./animations.js";
import { createContainers } from "./containers.js";
import { createCovering } from "./covering.js";
import { createDissection } from "./dissection.js";
import { createDropping } from "./dropping.js";
import { createFilling } from "./filling.js";
import { createGeometry } from "./geometry.js";
import { markElements } from "./mark-elements.js";
import { createMatching } from "./matching.js";
import { createMeasures } from "./measures.js";
import { createNames } from "./names.js";
import { createPlainNames } from "./plain-names.js";
import { createPlainSearch } from "./plain-search.js";
import { createPlain } from "./plain.js";
import { createPruning } from "./pruning.js";
import { createReaching } from "./reaching.js";
import { createReader } from "./reader.js";
import { createRoles } from "./roles.js";
import { createScrolling } from "./scrolling.js";
import { createSelectPopup } from "./select-popup.js";
import { createSettling } from "./settling.js";
import { createStyles } from "./styles.js";
import { createTextRuns } from "./text-runs.js";
import { trackWork } from "./track-work.js";
import { createTree } from "./tree.js";
import type { Signals } from "./types.js";
import { createWalker } from "./walker.js";

const parts = {
  createAnimations,
  createContainers,
  createCovering,
  createDissection,
  createDropping,
  createFilling,
  createGeometry,
  createMatching,
  createMeasures,
  createNames,
  createPlain,
  createPlainNames,
  createPlainSearch,
  createPruning,
  createReaching,
  createReader,
  createRoles,
  createScrolling,
  createSelectPopup,
  createSettling,
  createStyles,
  createTextRuns,
  createTree,
  createWalker,
};

export type Parts = typeof parts;

export const FOUND = "reprise:found";

const signals = JSON.stringify({
  begin: "reprise:begin",
  ask: "reprise:ask",
  answer: "reprise:answer",
  clickable: "reprise:clickable",
  closedHost: "reprise:closed-host",
  found: FOUND,
} satisfies Signals);

const partsSource = Object.entries(parts).map(([name, part]) => `${name}: ${part.toString()}`);

/** The name of the agent in the isolated world, where the page can neither see nor change it. */
export const AGENT = "repriseAgent";

/** An element whose id is that name is a global too, but not one of the window's own. */
export const agentSource = `void (Object.hasOwn(globalThis, "${AGENT}") || (globalThis.${AGENT} = (${createAgent.toString()})(
  {${partsSource.join(",\n")}}, ${signals}, ${MAX_VALUE_LENGTH})))`;

/** For the page's own world. Running it twice in one document does nothing more. */
export const hooksSource = `if (!(Symbol.for("reprise") in window)) {
  Object.defineProperty(window, Symbol.for("reprise"), {});
  (${trackWork.toString()})(${signals});
  (${markElements.toString()})(${signals});
}`;

/** Taken before the page or the hooks can replace them. */
const natives =
  "setTimeout, requestAnimationFrame, addEventListener, getComputedStyle, Element, Event, Node, Text";

/** For a browser that offers no isolated world. There the agent sees closed shadow trees being made. */
export const sharedWorldSource = `if (!Object.hasOwn(globalThis, "${AGENT}")) {
  const { ${natives}, scheduler = { postTask: (task) => setTimeout(task) } } = globalThis;
  ${agentSource};
  Object.defineProperty(globalThis, "${AGENT}", { enumerable: false, writable: false });
  Element.prototype.attachShadow = new Proxy(Element.prototype.attachShadow, {
    apply(attach, host, options) {
      const root = Reflect.apply(attach, host, options);
      ${AGENT}.adoptRoot(root);
      return root;
    },
  });
}
${hooksSource}`;
