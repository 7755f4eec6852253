import type { Recipe } from "../../model/pattern.js";
import { bulletsOf, Problems, readDocument, sectionNamed } from "../app-md/document.js";
import { readName, Rules } from "./rules.js";

/** Reads a screen recipe. Throws `InputError`, naming `file`, the line and the fix. */
export function readRecipe(text: string, file: string): Recipe {
  const document = readDocument(text, file);
  const problems: Problems = new Problems(file);
  const name = readName(document, problems);
  if (name === undefined)
    problems.fail(
      1,
      'It has no name. Start the file with the three lines "---", "name: my-screen" and "---".',
    );
  const bullets = (heading: string) => bulletsOf(sectionNamed(document, heading)).map((line) => line.text);
  const names = (heading: string) =>
    bullets(heading).map((bullet) => bullet.replace(/(?<!\s)\s+[(#—].*$/, "").replace(/^["`]|["`]$/g, ""));
  const model = new Rules(document, "Navigation Model", problems);
  const type = model.word("type") ?? "drill-down";
  return {
    name,
    required: names("Required Components"),
    supporting: names("Supporting Components"),
    forbidden: names("Forbidden Components"),
    hints: bullets("Exploration Hints"),
    type,
    isEndless: model.word("scroll_behavior") === "infinite" || type === "infinite-scroll",
    scrollLimit: model.count("calibration_scroll_limit"),
  };
}
