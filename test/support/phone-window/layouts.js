/** The hardware layouts that the phone reads physical keys through. Keys are macOS virtual key codes. */

const ROWS = [
  [0x32, 0x12, 0x13, 0x14, 0x15, 0x17, 0x16, 0x1a, 0x1c, 0x19, 0x1d, 0x1b, 0x18],
  [0x0c, 0x0d, 0x0e, 0x0f, 0x11, 0x10, 0x20, 0x22, 0x1f, 0x23, 0x21, 0x1e, 0x2a],
  [0x00, 0x01, 0x02, 0x03, 0x05, 0x04, 0x26, 0x28, 0x25, 0x29, 0x27],
  [0x0a, 0x06, 0x07, 0x08, 0x09, 0x0b, 0x2d, 0x2e, 0x2b, 0x2f, 0x2c],
];

function level(...rows) {
  const keys = rows.flatMap((row, index) => [...row].map((character, at) => [ROWS[index][at], character]));
  return new Map([...keys, [0x31, " "]]);
}

/** A combining mark is a dead key. iOS has the keys 0x0A and 0x32 of an ISO layout the other way round from macOS. */
export const layouts = {
  US: {
    plain: level("`1234567890-=", "qwertyuiop[]\\", "asdfghjkl;'", "§zxcvbnm,./"),
    shift: level("~!@#$%^&*()_+", "QWERTYUIOP{}|", 'ASDFGHJKL:"', "±ZXCVBNM<>?"),
    option: new Map([
      [0x0e, "\u0301"],
      [0x32, "\u0300"],
      [0x20, "\u0308"],
      [0x22, "\u0302"],
      [0x2d, "\u0303"],
      [0x08, "ç"],
      [0x01, "ß"],
    ]),
    optionShift: new Map([[0x08, "Ç"]]),
  },
  Italian: {
    plain: level("\\1234567890'ì", "qwertyuiopè+ù", "asdfghjklòà", "<zxcvbnm,.-"),
    shift: level('|!"£$%&/()=?^', "QWERTYUIOPé*§", "ASDFGHJKLç°", ">ZXCVBNM;:_"),
    option: new Map([
      [0x29, "@"],
      [0x27, "#"],
      [0x21, "["],
      [0x1e, "]"],
      [0x0e, "€"],
    ]),
    optionShift: new Map([
      [0x21, "{"],
      [0x1e, "}"],
    ]),
  },
};

export const namedKeys = new Map([
  [0x24, "return"],
  [0x30, "tab"],
  [0x33, "delete"],
  [0x35, "escape"],
  [0x7b, "left"],
  [0x7c, "right"],
  [0x7d, "down"],
  [0x7e, "up"],
]);
