// Loaded before the command. It writes down each attempt to reach or serve anything, and lets none happen.
import childProcess from "node:child_process";
import dgram from "node:dgram";
import dns from "node:dns";
import { appendFileSync } from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import net from "node:net";

for (const [holder, name] of [
  [net.Socket.prototype, "connect"],
  [net.Server.prototype, "listen"],
  [dgram.Socket.prototype, "bind"],
  [dns, "lookup"],
  [childProcess.ChildProcess.prototype, "spawn"],
  ...["spawnSync", "execFileSync", "execSync"].map((sync) => [childProcess, sync]),
]) {
  holder[name] = (first, second) => {
    appendFileSync("attempts.txt", `${name} ${first?.host ?? first?.file ?? second}\n`);
    throw new Error(`${name} is not allowed here`);
  };
}
syncBuiltinESMExports();
