import { EventEmitter } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { BrowserMoves } from "../../src/effects/record/browser-moves.js";
import { until } from "../support/display.js";

const [FIRST, SECOND, THIRD] = ["first", "second", "third"].map((name) => `http://127.0.0.1/${name}`);

/** A real browser's history lags behind its page only now and then. This one's does until `catchUp`. */
async function laggingBrowser(urls, currentIndex) {
  let history = { urls, currentIndex };
  let reads = 0;
  const session = Object.assign(new EventEmitter(), {
    async send() {
      reads++;
      return { currentIndex: history.currentIndex, entries: history.urls.map((url) => ({ url })) };
    },
  });
  const moves = [];
  new BrowserMoves({ session, id: "top" }, (move) => moves.push(move));
  await nextTurn();
  return {
    moves,
    async go(url, navigationType) {
      session.emit("Page.frameStartedNavigating", { frameId: "top", url, navigationType });
      session.emit("Page.frameNavigated", { frame: { id: "top", url } });
      await nextTurn();
    },
    async catchUp(caughtUp) {
      const before = reads;
      history = { ...history, ...caughtUp };
      await until("the history to be read again", () => reads > before);
    },
  };
}

test("Back after an address is a step back, though the history has not caught up", async () => {
  const browser = await laggingBrowser(["about:blank", FIRST], 1);
  await browser.go(SECOND, "differentDocument");
  await browser.go(FIRST, "historyDifferentDocument");
  expect(browser.moves).toEqual([{ kind: "open", url: SECOND }, { kind: "back" }]);
});

test("a second Back is known from the history once that has caught up, and Forward opens its address", async () => {
  const browser = await laggingBrowser([FIRST, SECOND, THIRD], 2);
  await browser.go(SECOND, "historyDifferentDocument");
  await browser.catchUp({ currentIndex: 1 });
  await browser.go(FIRST, "historyDifferentDocument");
  await browser.catchUp({ currentIndex: 0 });
  await browser.go(SECOND, "historyDifferentDocument");
  expect(browser.moves).toEqual([{ kind: "back" }, { kind: "back" }, { kind: "open", url: SECOND }]);
});
