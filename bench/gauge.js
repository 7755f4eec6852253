// Loaded into a process that is measured. It writes what that has used to the file $GAUGE: at exit, and when asked.
import { existsSync, renameSync, rmSync, writeFileSync } from "node:fs";

const file = process.env.GAUGE;

function write() {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  const { heapUsed, rss } = process.memoryUsage();
  const used = { cpuMs: (userCPUTime + systemCPUTime) / 1000, peak: maxRSS * 1024, heap: heapUsed, rss };
  writeFileSync(`${file}.draft`, JSON.stringify(used));
  renameSync(`${file}.draft`, file);
}

process.on("exit", write);
setInterval(() => {
  if (!existsSync(`${file}.asked`)) return;
  rmSync(`${file}.asked`);
  globalThis.gc();
  write();
}, 200).unref();
