import { TOKEN_FORM } from "../effects/loopback.js";
import { startHost } from "../mcp/http/host.js";
import { InputError } from "../model/errors.js";
import { hostTokenFile, hostTokenPlace } from "../runtime/config/guests.js";
import { keptToken } from "../runtime/config/token-file.js";
import { loadSetup, type Setup } from "../runtime/setup.js";
import { readingToken, viewerAddress, viewerRoutes } from "../viewer/routes.js";
import { log, onInterrupt, warn } from "./io.js";
import { clientSetup, type ServerFlags } from "./session.js";

const USUAL_PORT = 3846;

/** The listener keeps the process alive, whatever becomes of stdin. */
export async function serveHttp(flags: ServerFlags, port = USUAL_PORT): Promise<void> {
  const setup = clientSetup(flags, true);
  const { places, env, permissions } = setup;
  const guestSetup = guestSetupOf(setup, flags);
  const [token, tokenPlace] = [tokenOf(setup), hostTokenPlace(places, env)];
  const viewer = { journal: places.journal, token: readingToken(token), actingToken: token, prefix: "/view" };
  const live = (run: string) => host.sessions().find(({ runId }) => runId === run)?.events;
  const host = await startHost({
    port,
    token,
    tokenPlace,
    setup,
    guestSetup,
    pages: viewerRoutes({ ...viewer, live }),
  });
  onInterrupt(() => host.close());
  if (permissions.fault) warn(permissions.fault);
  // A log may be read by others.
  const page = viewerAddress(host.origin, {
    ...viewer,
    token: process.stderr.isTTY ? viewer.token : "TOKEN",
  });
  log(`reprise serves MCP at ${host.origin}/mcp\nThe token is in ${tokenPlace}\nThe viewer is at ${page}`);
}

/** No screen goes to the user's model at a guest's wish. */
function guestSetupOf({ places: { cwd }, env, settings }: Setup, { target, tools }: ServerFlags): Setup {
  const screenDescriberMode = settings.screenDescriberMode === "ocr" ? "ocr" : "auto";
  return loadSetup({
    cwd,
    env,
    authority: "guest",
    target,
    tools,
    inspects: true,
    overrides: { agent: "", screenDescriberMode },
  });
}

function tokenOf({ places, env }: Setup): string {
  if (!env.REPRISE_HTTP_TOKEN) return keptToken(hostTokenFile(places));
  const token = env.REPRISE_HTTP_TOKEN.trim();
  if (TOKEN_FORM.test(token)) return token;
  throw new InputError("REPRISE_HTTP_TOKEN must be 32 to 200 plain characters. Without it, a token is made.");
}
