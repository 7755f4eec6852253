import { connect } from "node:net";
import { codeOf } from "../../model/errors.js";
import { poll } from "./polling.js";

const HOSTS = ["127.0.0.1", "::1"];
const SILENCE_MS = 1000;
/** All but the first come from a machine without IPv6. */
const REFUSALS = /^(ECONNREFUSED|EADDRNOTAVAIL|EAFNOSUPPORT|EPROTONOSUPPORT|ENETUNREACH|EHOSTUNREACH)$/;

/** A listener whose queue is full neither takes a connection nor refuses it. */
type State = "open" | "closed" | "unknown";

export async function isPortOpen(port: number): Promise<boolean> {
  return (await stateOf(port)) === "open";
}

/** Open: either loopback address takes a connection. Closed: both refuse. False when the time is up. */
export function awaitPort(
  port: number,
  expect: "open" | "closed",
  waitMs: number,
  signal: AbortSignal,
): Promise<boolean> {
  return poll(async () => (await stateOf(port)) === expect, waitMs, signal);
}

async function stateOf(port: number): Promise<State> {
  let state: State = "closed";
  for (const host of HOSTS) {
    const answer = await knock(host, port);
    if (answer === "open") return answer;
    if (answer === "unknown") state = answer;
  }
  return state;
}

function knock(host: string, port: number): Promise<State> {
  return new Promise((resolve) => {
    const socket = connect({ host, port });
    const end = (state: State) => {
      clearTimeout(timer);
      socket.destroy();
      resolve(state);
    };
    // After a stall, an answer that is already there comes first.
    const timer = setTimeout(() => setImmediate(end, "unknown"), SILENCE_MS);
    socket.on("error", (error) => end(REFUSALS.test(codeOf(error) ?? "") ? "closed" : "unknown"));
    socket.on("connect", () => {
      if (socket.localPort !== port) return end("open");
      // The system gave us this very port to call from, and we reached ourselves. A reset frees it at once.
      socket.resetAndDestroy();
      end("closed");
    });
  });
}
