import {
  alignSchema,
  elementPatternSchema,
  leadSchema,
  textSizeSchema,
  type ElementPattern,
  type Shape,
} from "../../model/pattern.js";
import { Problems, readDocument } from "../app-md/document.js";
import { readName, Rules } from "./rules.js";

const { shape: fields } = elementPatternSchema;

/** Reads an element pattern. Throws `InputError`, naming `file`, the line and the fix. */
export function readElementPattern(text: string, file: string): ElementPattern {
  const document = readDocument(text, file);
  const problems = new Problems(file);
  const name = readName(document, problems) ?? file.replace(/^.*[\\/]|\.md$/gi, "");
  function read<Part>(heading: string, readPart: (rules: Rules) => Part): Part {
    const rules = new Rules(document, heading, problems);
    const part = readPart(rules);
    rules.refuseOthers();
    return part;
  }
  const match = read("Match Rules", readMatchRules);
  const interaction = read("Interaction", readInteraction);
  return {
    name,
    ...match,
    ...interaction,
    ...read("Exploration", (rules) => ({
      explorable: rules.flag("explorable") ?? interaction.clickable,
      role: rules.choice("role", fields.role.options) ?? "depth_navigation",
      priority: rules.choice("priority", fields.priority.options) ?? "normal",
    })),
    ...read("Grouping", (rules) => ({
      absorbsSameRow: rules.flag("absorbs_same_row") ?? true,
      absorbsBelow: rules.number("absorbs_below_within_pt") ?? 0,
      absorbCondition: rules.choice("absorb_condition", fields.absorbCondition.options) ?? "any",
      splitsPerItem: rules.choice("split_mode", ["none", "per_item"]) === "per_item",
    })),
    shape: read("Shape Rules", readShape),
  };
}

function readMatchRules(rules: Rules) {
  const minElements = rules.count("min_elements") ?? 1;
  const maxElements = rules.count("max_elements") ?? 10;
  if (minElements > maxElements)
    rules.fail("min_elements", `min_elements is above max_elements (${maxElements}). Change one of them.`);
  const hasChevron = rules.flag("row_has_chevron");
  const chevron = hasChevron === undefined ? undefined : hasChevron ? "required" : "forbidden";
  return {
    zone: rules.choice("zone", fields.zone.options) ?? "content",
    minElements,
    maxElements,
    maxRowHeight: rules.number("max_row_height_pt") ?? 100,
    chevron: rules.choice("chevron_mode", fields.chevron.unwrap().options) ?? chevron,
    hasNumber: rules.flag("has_numeric_value"),
    hasLongText: rules.flag("has_long_text"),
    hasDismissButton: rules.flag("has_dismiss_button"),
    minConfidence: rules.number("min_confidence", 1),
    excludesNumbers: rules.flag("exclude_numeric_only"),
    textPattern: rules.expression("text_pattern"),
  } as const;
}

function readInteraction(rules: Rules) {
  // It is checked and not kept, as every way back is found by looking.
  rules.flag("back_after_click");
  const former = { navigates: "pushes_screen", toggles: "mutates_in_place" } as const;
  return {
    clickable: rules.flag("clickable") ?? false,
    clickTarget: rules.choice("click_target", fields.clickTarget.options) ?? "none",
    clickResult: rules.choice("click_result", fields.clickResult.options, former) ?? "none",
    labelRule: rules.choice("label_rule", fields.labelRule.options) ?? "tap_target",
  };
}

function readShape(rules: Rules): Shape {
  return {
    roles: rules.choices("roles", leadSchema.options),
    align: rules.choices("align", alignSchema.options),
    size: rules.choices("size", textSizeSchema.options),
    minLines: rules.count("min_lines"),
    maxLines: rules.count("max_lines"),
    minYPercent: rules.number("min_y_percent", 100),
    maxYPercent: rules.number("max_y_percent", 100),
    hasIcon: rules.flag("has_icon"),
    isProse: rules.flag("is_prose"),
    inDialog: rules.flag("in_dialog"),
    aboveFigure: rules.flag("above_figure"),
    labelPattern: rules.expression("label_pattern"),
    everyTextPattern: rules.expression("every_text_pattern"),
    anyZone: rules.flag("any_zone"),
    rank: rules.number("rank"),
  };
}
