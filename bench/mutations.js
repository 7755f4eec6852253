// Compiled skills on apps that have changed, beside playback that taps the recorded points.
import { playMutations } from "../test/playback/mutations/index.js";
import { report } from "./report.js";
import { inFolder } from "./servers.js";

const seed = Number(process.env.REPRISE_BENCH_SEED ?? 1);

export default async function () {
  const results = [];
  for (const source of ["tree", "ocr"])
    results.push(...(await inFolder((folder) => playMutations(folder, { source, seed }))));
  for (const { name, source, hits, why } of results.filter(({ met }) => !met))
    console.log(`${name}, by ${source}, hit ${hits.join(", ")}. ${why ?? ""}`);

  const count = (some, test) => some.filter(test).length;
  const row = (name, some) => ({
    cells: [
      name,
      some.length,
      ...[(one) => one, (one) => one.blind].flatMap((side) => [
        count(some, (one) => side(one).wrong),
        count(some, (one) => side(one).finished),
      ]),
    ].map(String),
  });
  const where = (key, value) => results.filter((result) => result[key] === value);
  const split = (key) =>
    [...new Set(results.map((result) => result[key]))].map((value) => row(value, where(key, value)));
  const heads = ["", "cases", "wrong tap", "finished", "blind: wrong tap", "blind: finished"];
  report(`Mutations, with the seed ${seed}`, heads, [...split("kind"), ...split("source")]);

  const share = (name, some, test, goal) => ({
    cells: [name, `${count(some, test)} of ${some.length}`],
    ratio: count(some, test) / some.length,
    goal,
  });
  const isMet = ({ met }) => met;
  report(
    "Their goals",
    ["", "cases"],
    [
      share("no wrong tap", results, ({ wrong }) => !wrong, { least: 1 }),
      share("merely moved, and healed", where("expects", "healed"), isMet, { least: 0.95 }),
      share("slow, dark or resized, and passed", where("expects", "passed"), isMet, { least: 0.95 }),
      share("harmless, with no read and no healing", where("expects", "untouched"), isMet, { least: 1 }),
    ],
  );
}
