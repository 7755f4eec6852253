import type { Obstacle } from "../model/step.js";
import { findEntry, readDocument } from "./app-md/document.js";

/** The app that an APP.md describes, and the dialogs that it says how to dismiss. */
export function readObstacles(text: string): { app?: string; obstacles: Obstacle[]; isListed: boolean } {
  const { frontMatter } = readDocument(text);
  const setting = (key: string) => findEntry(frontMatter, key)?.value.replace(/^["“']|["”']$/g, "");
  const [, section = ""] = /^\s*##\s*obstacles\s*$([^]*?)(?=^\s*##?\s|(?![^]))/im.exec(text) ?? [];
  const obstacles = section.split("\n").flatMap((line) => {
    const [, trigger, action] =
      /^\s*[-*+•]\s+(.+?)\s*(?:→|->)\s*(?:(?:tap|dismiss via|dismiss)\s+)?(.+?)\s*$/i.exec(line) ?? [];
    if (trigger === undefined || action === undefined) return [];
    return [
      { trigger: trigger.replace(/["“”]/g, ""), label: /["“]([^"”]+)["”]/.exec(action)?.[1] ?? action },
    ];
  });
  return {
    app: setting("app"),
    isListed: section !== "",
    obstacles: /^(hint|off)$/i.test(setting("obstacle_mode") ?? "") ? [] : obstacles,
  };
}
