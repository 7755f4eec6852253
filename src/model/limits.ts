// How much a user's file may hold. docs/limits.md is written from these.

export const LARGEST_FILE_MB = 64;
export const LARGEST_SNAPSHOT_MB = 400;
export const LARGEST_EVENT_MB = 32;
/** One line of a journal may hold an argument several times. */
export const LARGEST_CALL_MB = 8;
export const DEEPEST_FOLDER = 12;

export const LONGEST_TEXT = 2_000_000;
export const MOST_LINES = 100_000;
/** Not for a skill's lines, since a step may type a text of any length. */
export const LONGEST_LINE = 10_000;
/** Such a skill is read once for each width that a tab may have. */
export const MOST_TABBED_LINES = 10_000;

export const DEEPEST_YAML = 100;
export const MOST_YAML_PARTS = 200_000;
/** YAML's own limit for a plain key. Each message about what lies under a key repeats it. */
export const LONGEST_YAML_KEY = 1024;
export const MOST_PLACEHOLDERS = 10_000;

export const DEEPEST_BLOCK = 10;
export const MOST_PASSES = 1000;

export const LONGEST_EXPRESSION = 2000;
export const LONGEST_SUBJECT = 300;
/** A search that needs more steps than this counts as no match. */
export const MOST_SEARCH_STEPS = 200_000;

export const LONGEST_LOG_PATTERN = 10_000;
export const DEEPEST_LOG_PATTERN = 100;

export const MOST_PLAN_LOOKUPS = 5000;
export const DEEPEST_PLAN_VARIABLE = 64;
export const LONGEST_PLAN_VALUE = 2 ** 20;

/** Counts what is read as well as what is written, so that empty loops and subflows end too. */
export const MOST_FLOW_STEPS = 5000;
export const DEEPEST_SUBFLOW = 50;
/** Constants that are made of each other can double at every line. */
export const LONGEST_FLOW_TEXT = 20_000;
