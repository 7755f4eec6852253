import { createConnection } from "node:net";
import { Refusal } from "../../model/errors.js";
import { Connection } from "./connection.js";
import { loadLibraries } from "./libraries.js";
import { u16, u8 } from "./wire.js";

const HELLO = Buffer.concat([u8(0x6c, 0), u16(11, 0, 0, 0, 0)]);

/** The number of a display on this machine's own socket. */
export function localNumber(display: string): string | undefined {
  return /^(?:unix)?:(\d+)(?:\.\d+)?$/.exec(display)?.[1];
}

export async function dial(display: string, patienceMs: number): Promise<Connection> {
  if (display === "") {
    throw new Refusal("There is no X display. Set DISPLAY, such as :0, or start one with xvfb-run.");
  }
  const libraries = await loadLibraries();
  const hangUp = await knock(display, patienceMs);
  try {
    const { link, screen } = await libraries.connect(display);
    if (!libraries.hasError(link)) return new Connection(libraries, link, { display, screen, patienceMs });
    libraries.disconnect(link);
    throw new Refusal(
      `Cannot open the X display ${display}. Set DISPLAY to one that is running, and XAUTHORITY if it asks for a cookie.`,
    );
  } finally {
    hangUp();
  }
}

/**
 * A thread that waits in libxcb for a frozen server would keep the process from exiting, so this
 * first sees that the server answers at all. It hangs up later, as a server resets when its last client leaves.
 */
function knock(display: string, patienceMs: number): Promise<() => void> {
  const number = localNumber(display);
  if (number === undefined) return Promise.resolve(() => {});
  return new Promise((resolve, reject) => {
    const socket = createConnection(`/tmp/.X11-unix/X${number}`);
    const goOn = () => resolve(() => socket.destroy());
    socket.on("data", goOn).on("error", goOn).on("close", goOn).write(HELLO);
    socket.setTimeout(patienceMs, () => {
      reject(new Refusal(`The X server at ${display} does not answer. Check that it is not frozen.`));
      socket.destroy();
    });
  });
}
