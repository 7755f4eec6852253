import { createConnection } from "node:net";
import { Duplex } from "node:stream";
import { Refusal } from "../../model/errors.js";
import { atMost, untilAborted } from "../waiting.js";
import { LOOPBACK } from "../loopback.js";
import type { SshRoute } from "../targets/target.js";
import { challenge, PROTOCOL, Stranger, type Response } from "./handshake.js";
import { Link, type Tunnel } from "./link.js";
import { sshFault, startSsh } from "./ssh.js";
import { fetchTokens } from "./token.js";

const DIAL_MS = 25_000;
/** What listens on this machine answers at once or not at all. */
const LOCAL_MS = 3000;
const GOODBYE_MS = 2000;

/** Gives the tokens that the daemon may hold. `afresh` is set once those have failed. */
type Tokens = (afresh: boolean, signal: AbortSignal) => Promise<string[]>;

/** The route's own token, or else the machine's, which is fetched once and again when it no longer fits. */
export function tokensOf(route: SshRoute): Tokens {
  let fetched: string[] | undefined;
  return async (afresh, signal) => {
    if (route.token !== undefined) return [route.token];
    return (fetched = fetched && !afresh ? fetched : await fetchTokens(route, signal));
  };
}

/** Throws `Refusal`, with the fix. A tunnel of the user's own is used if the daemon is at its end. */
export async function dial(route: SshRoute, tokens: Tokens, lifetime: AbortSignal): Promise<Link> {
  const { alias, localPort } = route;
  const late = AbortSignal.timeout(DIAL_MS);
  const signal = AbortSignal.any([lifetime, late]);
  const own =
    localPort === undefined ? undefined : await dialLocal(localPort, alias, tokens, signal).catch(() => {});
  if (own) return own;
  const tunnel = sshTunnel(route);
  const whose = `What listens on port ${route.port} of ${alias}`;
  try {
    const response = await untilAborted(challenge(tunnel.stream), signal).catch(async (error: unknown) => {
      if (error instanceof Stranger) throw new Refusal(`${whose} ${strangerText(error)}`);
      throw new Refusal(sshFault(route, await untilAborted(tunnel.ended, signal)));
    });
    const link = await linkIfProved(tunnel, response, alias, tokens, signal);
    if (link) return link;
    const fix = route.token === undefined ? "check sshDaemonFolder" : "correct REPRISE_SSH_TOKEN or CU_TOKEN";
    throw new Refusal(
      `${whose} did not prove that it holds the token, so it was sent nothing. Run \`reprise daemon status\` there; if the daemon is well, ${fix}.`,
    );
  } catch (error) {
    tunnel.destroy();
    if (!late.aborted) throw error;
    throw new Refusal(
      `${alias} did not answer in ${DIAL_MS / 1000} s. Check that \`ssh ${alias}\` works, and run \`reprise daemon status\` there.`,
    );
  }
}

/** Undefined if the listener does not prove itself. Throws if none answers, or a `Stranger`. */
export async function dialLocal(
  port: number,
  machine: string,
  tokens: Tokens,
  signal: AbortSignal,
): Promise<Link | undefined> {
  const stream = createConnection({ port, host: LOOPBACK, noDelay: true }).on("error", () => {});
  const closed = new Promise((resolve) => stream.once("close", resolve));
  const tunnel = tunnelOver(stream, closed, () => stream.destroy());
  let link: Link | undefined;
  try {
    const response = await untilAborted(challenge(stream), AbortSignal.timeout(LOCAL_MS));
    return (link = await linkIfProved(tunnel, response, machine, tokens, signal));
  } finally {
    if (!link) tunnel.destroy();
  }
}

export function strangerText({ speaks }: Stranger): string {
  return speaks
    ? `is a daemon that speaks ${speaks}, and this reprise speaks ${PROTOCOL}. Install the same release on both machines, and run \`reprise daemon install\` again.`
    : "is not reprise's daemon. Stop it, if it is reflex-cu's; or give the daemon another port with daemonPort, and its callers with sshDaemonPort.";
}

async function linkIfProved(
  tunnel: Tunnel,
  response: Response,
  machine: string,
  tokens: Tokens,
  signal: AbortSignal,
): Promise<Link | undefined> {
  for (const afresh of [false, true]) {
    const keys = (await tokens(afresh, signal)).map((token) => response.keysFor(token)).find(Boolean);
    if (keys) return new Link(tunnel, keys, machine);
  }
  return undefined;
}

/** ssh joins its own input and output to the daemon's port, so there is no port here for another program to take. */
function sshTunnel(route: SshRoute) {
  const ssh = startSsh(route, ["-W", `${LOOPBACK}:${route.port}`]);
  const stream = Duplex.from({ readable: ssh.output, writable: ssh.input }).on("error", () => {});
  return { ...tunnelOver(stream, ssh.ended, () => ssh.kill()), ended: ssh.ended };
}

function tunnelOver(stream: Duplex, ended: Promise<unknown>, destroy: () => void): Tunnel {
  async function close(): Promise<void> {
    stream.end();
    await atMost(GOODBYE_MS, ended);
    destroy();
  }
  return { stream, close, destroy };
}
