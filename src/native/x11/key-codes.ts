/** Runs of keys that lie side by side: the first one's X key code, then their macOS virtual key codes. */
const characterRuns: [number, number[]][] = [
  [10, [0x12, 0x13, 0x14, 0x15, 0x17, 0x16, 0x1a, 0x1c, 0x19, 0x1d, 0x1b, 0x18]], // 1 to =
  [24, [0x0c, 0x0d, 0x0e, 0x0f, 0x11, 0x10, 0x20, 0x22, 0x1f, 0x23, 0x21, 0x1e]], // Q to ]
  [38, [0x00, 0x01, 0x02, 0x03, 0x05, 0x04, 0x26, 0x28, 0x25, 0x29, 0x27, 0x32]], // A to ', backtick
  [51, [0x2a, 0x06, 0x07, 0x08, 0x09, 0x0b, 0x2d, 0x2e, 0x2b, 0x2f, 0x2c]], // backslash, Z to /
  [65, [0x31]], // space
  [94, [0x0a]], // the key that only ISO keyboards have
];

const otherRuns: [number, number[]][] = [
  [9, [0x35]], // escape
  [22, [0x33, 0x30]], // delete, tab
  [36, [0x24, 0x3b]], // return, control
  [50, [0x38]], // shift
  [62, [0x3c]], // right shift
  [64, [0x3a]], // option
  [67, [0x7a, 0x78, 0x63, 0x76, 0x60, 0x61, 0x62, 0x64, 0x65, 0x6d]], // F1 to F10
  [95, [0x67, 0x6f]], // F11, F12
  [104, [0x4c, 0x3e]], // keypad enter, right control
  [108, [0x3d]], // right option
  [110, [0x73, 0x7e, 0x74, 0x7b, 0x7c, 0x77, 0x7d, 0x79, 0x72, 0x75]], // home to forward delete
  [133, [0x37, 0x36]], // command, right command
];

function pairsOf(runs: [number, number[]][]): [number, number][] {
  return runs.flatMap(([first, codes]) =>
    codes.map((code, index): [number, number] => [code, first + index]),
  );
}

export const ISO_KEY = 0x0a;

/** From macOS virtual key codes to the X key codes of the evdev rules, which Linux servers use. */
export const characterKeycodes = new Map(pairsOf(characterRuns));
export const keycodes = new Map(pairsOf([...characterRuns, ...otherRuns]));
export const virtualCodes = new Map([...keycodes].map(([code, keycode]) => [keycode, code]));
