import { writeFile } from "node:fs/promises";
import { Refusal } from "../../model/errors.js";
import { oneAtATime } from "../../native/calls.js";
import type { Bitmap, Desktop, HeardInput, SystemVision } from "../../native/port.js";
import { Dropped, type Link } from "./link.js";
import { compress } from "./patches.js";
import type { Asked, Greeting, Operation } from "./protocol.js";
import type { Remote } from "./remote.js";

/** The Desktop port of another machine. */
export function remoteDesktop(
  remote: Remote,
  { system, seat, host, caveat, hasVision, canFilm }: Greeting,
): Desktop {
  const { alias } = remote.route;
  const read = <Op extends Operation>(op: Op, load: Asked<Op>) => remote.read((link) => link.ask(op, load));
  const act = <Op extends Operation>(op: Op, load: Asked<Op>) => remote.act((link) => link.ask(op, load));
  /** The daemon undoes both when their link drops, and input that counts on them must not go out over the next. */
  const lasting: { held?: Link; lent?: Link } = {};
  const inCapturingOrder = oneAtATime();

  function checkUnbroken(link: Link): void {
    const lost =
      (lasting.held ?? link) !== link ? "held" : (lasting.lent ?? link) !== link ? "lent" : undefined;
    if (!lost) return;
    lasting[lost] = undefined;
    const undone = lost === "held" ? "what was held down was let go" : "its clipboard was put back";
    throw new Refusal(
      `The tunnel to ${alias} dropped, and ${undone}, so nothing more was sent. Look, and begin again.`,
    );
  }

  const film: Desktop["film"] = async (what, path) => {
    const { link, request } = await remote.act(async (link) => ({
      link,
      request: await link.ask("film", { what }),
    }));
    return async () => {
      const video = await finish(link, request);
      if (!video)
        throw new Error(`The tunnel to ${alias} dropped, which ended the video and lost it. Record again.`);
      await writeFile(path, video.bytes, { flag: "wx" });
    };
  };

  const sent = async ({ width, height, data }: Bitmap) => ({ width, height, bytes: await compress(data) });
  const vision: SystemVision = {
    readText: async (bitmap, options) => read("readText", { ...(await sent(bitmap)), ...options }),
    // The model is the one that the daemon's own settings name.
    detect: async (bitmap, _model, leastConfidence) =>
      read("detect", { ...(await sent(bitmap)), leastConfidence }),
  };

  return {
    system,
    host,
    caveat,
    seat: `ssh ${alias} ${seat}`,
    vision: hasVision ? vision : undefined,
    film: canFilm ? film : undefined,
    displays: () => read("displays", {}),
    windows: () => read("windows", {}),
    app: (appId) => read("app", { appId }),
    raise: (window, force) => act("raise", { window, force }),
    capture(what) {
      const take = async (link: Link) =>
        link.frames.decode(await link.ask("capture", { what, known: link.frames.serials }));
      // Each patch builds on the one before.
      return inCapturingOrder(() => remote.read(take));
    },
    post: (events, guard, signal) =>
      remote.act(async (link) => {
        signal.throwIfAborted();
        checkUnbroken(link);
        try {
          lasting.held = (await link.ask("post", { events, guard }, { signal })) ? link : undefined;
        } catch (error) {
          if (!(error instanceof Refusal)) lasting.held = undefined;
          throw error;
        }
      }),
    release() {
      lasting.held = undefined;
      remote.current?.tell("release", {});
    },
    pointer: () => read("pointer", {}),
    trackpad: () => read("trackpad", {}),
    async keyboardLayout(name, options) {
      const keys = await read("keyboardLayout", { name, ...options });
      return keys && new Map(keys);
    },
    controls: ({ id, pid }) => read("controls", { window: { id, pid } }),
    reveal: ({ id, pid }, key) => act("reveal", { window: { id, pid }, key }),
    coverOf: ({ id, pid }, key, at) => read("coverOf", { window: { id, pid }, key, at }),
    idleMs: () => read("idleMs", {}),
    tree: (pid) => read("tree", { pid }),
    press: (pid, path, label) => act("press", { pid, path, label }),
    pressMenu: (pid, item) => act("pressMenu", { pid, ...item }),
    // A loan whose link dropped has been undone, so it can be asked for again.
    lendClipboard: (text) =>
      remote.read(async (link) => {
        const request = await link.ask("lendClipboard", { text });
        lasting.lent = link;
        return async () => {
          lasting.lent = undefined;
          await finish(link, request);
        };
      }),
    clipboardText: () => read("clipboardText", {}),
    listen: (onInput) => listenAcrossDrops(remote, onInput),
    permissions: (prompt) => read("permissions", { prompt }),
    close: () => remote.close(),
  };
}

/** The end of its link has finished it too. */
function finish(link: Link, request: number) {
  return link.ask("finish", { request }).catch((error: unknown) => {
    if (!(error instanceof Dropped)) throw error;
  });
}

/** What ends it throws if some input may have been missed. */
async function listenAcrossDrops(remote: Remote, onInput: (input: HeardInput) => void) {
  let origin: number | undefined;
  let [hasDropped, isListening] = [false, true];
  const start = () =>
    remote.read(async (link) => {
      let lateMs = 0;
      const onHeard = (input: HeardInput) => onInput({ ...input, ms: input.ms + lateMs });
      const request = await link.ask("listen", {}, { onHeard });
      lateMs = performance.now() - (origin ??= performance.now());
      void link.ended.then(() => {
        if (!isListening) return;
        hasDropped = true;
        listening = start().catch(() => undefined);
      });
      return { link, request };
    });
  let listening: Promise<{ link: Link; request: number } | undefined> = start();
  await listening;
  return async () => {
    if (!isListening) return;
    isListening = false;
    const latest = await listening;
    if (latest) await finish(latest.link, latest.request);
    if (hasDropped)
      throw new Error(
        `The tunnel to ${remote.route.alias} dropped, and what was done meanwhile was not heard. Check the steps.`,
      );
  };
}
