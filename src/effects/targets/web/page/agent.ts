import type { Box, Point } from "../../../../model/screen.js";
import type { Parts } from "./source.js";
import type { Focus, Reading, Signals } from "./types.js";

export type Agent = ReturnType<typeof createAgent>;

/** Puts the parts together into what the process outside can ask of one document. */
export function createAgent(parts: Parts, signals: Signals, maxValueLength: number) {
  const plain = parts.createPlain();
  const geometry = parts.createGeometry(plain);
  const tree = parts.createTree(signals, plain);
  const roles = parts.createRoles(tree);
  const names = parts.createNames(tree, roles);
  const measures = parts.createMeasures(geometry, tree);
  const runs = parts.createTextRuns(geometry, names, measures);
  const walk = parts.createWalker(
    geometry,
    tree,
    roles,
    names,
    measures,
    runs,
    parts.createPruning(geometry, tree),
  );
  const containers = parts.createContainers(geometry, tree, roles, names, walk);
  const covering = parts.createCovering(geometry, tree, roles, names, containers);
  const scrolling = parts.createScrolling(geometry, tree, roles, walk, containers, covering);
  const reader = parts.createReader(
    geometry,
    tree,
    roles,
    names,
    walk,
    containers,
    covering,
    scrolling,
    maxValueLength,
  );
  const settling = parts.createSettling(signals, parts.createAnimations(tree));
  const selectPopup = parts.createSelectPopup(geometry, tree, roles, names);
  const reaching = parts.createReaching(
    geometry,
    tree,
    covering,
    selectPopup,
    reader.nameCover,
    settling.nextFrame,
  );
  const filling = parts.createFilling(tree, roles);
  const { listen, ...matching } = parts.createMatching(
    signals,
    geometry,
    tree,
    roles,
    names,
    reaching,
    filling,
    parts.createPlainSearch(tree, parts.createPlainNames(tree)),
  );

  function read(view: Box | null): Reading {
    listen();
    selectPopup.refresh();
    const knownRoots = new Set(tree.liveRoots());
    return {
      ...measures.whileStill(() => reader.read(view)),
      // Firefox's error page has the address that failed as its location.
      url: document.documentURI.startsWith("about:") ? document.documentURI : location.href,
      title: names.clean(document.title),
      size: { w: innerWidth, h: innerHeight },
      busy: settling.busyNow(),
      unsettled: tree.liveRoots().some((root) => !knownRoots.has(root)),
      suspects: tree.suspectCount(),
    };
  }

  function focus(): Focus {
    const element = tree.focused();
    if (element && roles.isFrame(element)) return { kind: "frame", id: tree.idOf(element) };
    if (!element || !roles.takesText(element)) return { kind: "none" };
    return { kind: roles.controlRole(element) === "password" ? "password" : "text" };
  }

  function begin(): void {
    settling.begin();
    selectPopup.arm();
  }

  return {
    read,
    ...matching,
    dropOnMatch: (from: Point) => parts.createDropping(tree)(from, matching.revealGoal),
    /** Returns whether the field took it. */
    insertText: (text: string) => document.execCommand("insertText", false, text),
    dissect: parts.createDissection(geometry, tree, roles, names, parts.createStyles(geometry)),
    focus,
    begin,
    settle: (limitMs: number) => settling.settle(limitMs),
    nextFrame: settling.nextFrame,
    awaitsFirstPaint: () =>
      document.readyState !== "complete" && performance.getEntriesByType("paint").length === 0,
    reachInFrame: reader.reachInFrame,
    scrollPage: scrolling.scrollPage,
    reveal: scrolling.reveal,
    byId: tree.byId,
    takeSuspects: tree.takeSuspects,
    adoptRoot: tree.adoptRoot,
  };
}
