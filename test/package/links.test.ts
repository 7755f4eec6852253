import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";

const root = fileURLToPath(new URL("../..", import.meta.url));
const manual = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));
const proseOf = (path) => readFileSync(path, "utf8").replace(/^```[^]*?^```/gm, "");
const anchorsOf = (path) =>
  [...proseOf(path).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link of the manual leads to a file and a heading that are there", () => {
  const pages = ["README.md", "journal/README.md", ...manual.map((name) => `docs/${name}`)];
  const broken = pages
    .map((page) => join(root, page))
    .flatMap((page) =>
      [...proseOf(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]+))?\)/g)].flatMap(
        ([link, file, anchor]) => {
          const path = file ? join(dirname(page), file) : page;
          return existsSync(path) && (!anchor || anchorsOf(path).includes(anchor))
            ? []
            : [`${relative(root, page)}: ${link}`];
        },
      ),
    );
  expect(broken).toEqual([]);
});

test("the README names every page of the manual", () => {
  const readme = proseOf(join(root, "README.md"));
  expect(manual.filter((name) => !readme.includes(`(docs/${name})`))).toEqual([]);
});
