import { Refusal } from "../../model/errors.js";
import { decodeText } from "../../model/text.js";
import { TOKEN_FORM } from "../loopback.js";
import type { SshRoute } from "../targets/target.js";
import { sshFault, startSsh } from "./ssh.js";

export const TOKEN_FILE = "token.txt";

/** ssh starts a command in the home folder on every system. */
const USUAL_FOLDER = ".reprise/daemon";
const MOST_OUTPUT = 1 << 16;
const SSH_FAILED = 255;

/** The commands that print the token, to be tried in turn. Whatever the folder's name holds, it stays text. */
function tokenCommands(folder: string | undefined): string[] {
  const path = `${(folder ?? USUAL_FOLDER).replace(/^~[/\\]/, "")}/${TOKEN_FILE}`;
  // fish reads a backslash inside single quotes, and csh an exclamation mark.
  const posix = `cat -- '${path.replace(/['\\!]/g, "'\\$&'")}'`;
  // Encoded, it passes unchanged through cmd.exe and through PowerShell, either of which may be the login shell.
  const script = `Get-Content -LiteralPath '${path.replace(/['‘-‛]/g, "$&$&")}'`;
  const windows = `powershell -NoProfile -NonInteractive -EncodedCommand ${Buffer.from(script, "utf16le").toString("base64")}`;
  if (/^[A-Za-z]:[\\/]|^\\\\/.test(path)) return [windows];
  if (path.startsWith("/")) return [posix];
  // cmd.exe takes no notice of single quotes, so it must not meet an odd name in them.
  return /^[\w./-]+$/.test(path) ? [posix, windows] : [windows, posix];
}

/** What may be the token: a login script can print lines of its own. The daemon's proof tells which it is. */
export async function fetchTokens(route: SshRoute, signal: AbortSignal): Promise<string[]> {
  for (const command of tokenCommands(route.folder)) {
    signal.throwIfAborted();
    const ssh = startSsh(route, ["-n"], command);
    const kill = () => ssh.kill();
    signal.addEventListener("abort", kill);
    let output = Buffer.alloc(0);
    ssh.output.on(
      "data",
      (chunk: Buffer) => (output = Buffer.concat([output, chunk]).subarray(-MOST_OUTPUT)),
    );
    const ending = await ssh.ended;
    signal.removeEventListener("abort", kill);
    if (ending.code === SSH_FAILED || ending.code === null) throw new Refusal(sshFault(route, ending));
    const lines = decodeText(output).split("\n");
    const tokens = lines.map((line) => line.trim()).filter((line) => TOKEN_FORM.test(line));
    if (ending.code === 0 && tokens.length > 0) return tokens;
  }
  throw new Refusal(
    `There is no token in ${route.folder ?? `~/${USUAL_FOLDER}`}/${TOKEN_FILE} on ${route.alias}. Log in as the user whose daemon it is; set sshDaemonFolder to the folder that \`reprise daemon status\` names there; or give the token in REPRISE_SSH_TOKEN.`,
  );
}
