const month =
  "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\\.?";
const weekday = "(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?,? )?";
const unit = "(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|weeks?)";

/** Text that changes with the time of day, or at random, from one run to the next. */
const volatile = new RegExp(
  [
    "\\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\\b",
    "\\b\\d{4}-\\d\\d-\\d\\d(?:t[\\d:.]+z?)?",
    "\\b\\d{1,2}:\\d\\d(?::\\d\\d)?(?:[.,]\\d+)?(?:\\s?[ap]\\.?m\\b\\.?)?",
    "\\b\\d{1,2}[/.]\\d{1,2}[/.]\\d{4}\\b",
    "\\b\\d{1,2}/\\d{1,2}/\\d\\d\\b",
    `\\b${weekday}(?:${month} \\d{1,2}(?:st|nd|rd|th)?|\\d{1,2} ${month})(?:,? \\d{4})?(?!\\w)`,
    `\\b(?:\\d+|an?) ?${unit} ago\\b`,
    "\\bjust now\\b",
    "\\b\\d+(?:\\.\\d+)? ?ms\\b",
    "\\b[12]\\d{12}\\b",
  ].join("|"),
  "gi",
);

/** The text with each time, date, age, timing and UUID replaced by one sign. */
export function withoutClocks(text: string): string {
  return text.replace(volatile, "◷");
}

export function showsClock(text: string): boolean {
  return text.search(volatile) >= 0;
}
