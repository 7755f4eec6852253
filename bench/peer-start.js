// From starting a server to its first tool list, and the size of that list. No browser starts in either.
import { median, report } from "./report.js";
import { inFolder, inRepository, withServer } from "./servers.js";

const ROUNDS = 7;

export async function compareStarts(peer) {
  const ours = [inRepository("bin/reprise.js"), "--target", "web"];
  const commands = [ours, [...ours, "--yolo"], peer];
  const times = commands.map(() => []);
  const lists = [];
  await inFolder(async (folder) => {
    // The first round fills the caches of both, and does not count.
    for (let round = 0; round <= ROUNDS; round++) {
      for (const turn of commands.keys()) {
        const which = (turn + round) % commands.length;
        const start = performance.now();
        await withServer(folder, commands[which], async (_call, client) => {
          lists[which] = (await client.listTools()).tools;
          if (round > 0) times[which].push(performance.now() - start);
        });
      }
    }
  });
  const ms = times.map((samples) => Math.round(median(samples)));
  const bytes = lists.map((tools) => Buffer.byteLength(JSON.stringify(tools)));
  const row = (name, which, values, cell, most) => ({
    cells: [name, cell(which), cell(2)],
    ratio: values[which] / values[2],
    goal: most && { most },
  });
  const time = (which) => `${ms[which]} ms`;
  const size = (which) => `${bytes[which]} B, ${lists[which].length} tools`;
  report(
    `From the start to the first tool list, median of ${ROUNDS}`,
    ["", "reprise", "@playwright/mcp"],
    [
      row("Time, by default", 0, ms, time, 0.7),
      row("Time, with --yolo", 1, ms, time, 0.7),
      row("The list, by default", 0, bytes, size, 1),
      row("The list, with --yolo", 1, bytes, size),
    ],
  );
}
