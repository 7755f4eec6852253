// A guardian becomes this program when reprise has died without ending what it started.
import { Descendants } from "./descendants.js";

const GRACE_MS = 500;

const [mark, group] = process.argv.slice(2);
if (mark) await new Descendants(mark, Number(group) > 1 ? Number(group) : undefined).end(GRACE_MS);
