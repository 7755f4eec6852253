import Foundation
import RepriseCore

/// The plain and shifted keys in full, by key code from 0, and a few of those with Option.
let memoryLayouts = [
  "com.apple.keylayout.US": TableLayout(
    plain: "asdfhgzxcv§bqweryt123465=97-80]ou[ip\rlj'k;\\,/nm.\t `",
    shifted: "ASDFHGZXCV±BQWERYT!@#$^%+(&_*)}OU{IP\rLJ\"K:|<?NM>\t ~",
    option: [0x01: "ß", 0x08: "ç", 0x14: "£", 0x31: "\u{A0}"],
    optionShifted: [0x08: "Ç", 0x13: "€"],
    accents: [0x0E: .acute, 0x32: .grave, 0x20: .diaeresis, 0x22: .circumflex, 0x2D: .tilde]),
  "com.apple.keylayout.Italian": TableLayout(
    plain: "asdfhgzxcv\\bqweryt123465ì97'80+ouèip\rljàkòù,-nm.\t <",
    shifted: "ASDFHGZXCV|BQWERYT!\"£$&%^)/?(=*OUéIP\rLJ°Kç§;_NM:\t >",
    option: [0x0E: "€", 0x1E: "]", 0x21: "[", 0x27: "#", 0x29: "@"],
    optionShifted: [0x1E: "}", 0x21: "{"],
    accents: [0x1C: .acute, 0x19: .grave, 0x20: .diaeresis, 0x2D: .tilde]),
]

struct TableLayout: KeyLayout {
  struct Accent {
    let alone, combining, letters: String

    static let acute = Accent(alone: "´", combining: "\u{301}", letters: "aeiouAEIOU")
    static let grave = Accent(alone: "`", combining: "\u{300}", letters: "aeiouAEIOU")
    static let diaeresis = Accent(alone: "¨", combining: "\u{308}", letters: "aeiouyAEIOUY")
    static let circumflex = Accent(alone: "ˆ", combining: "\u{302}", letters: "aeiouAEIOU")
    static let tilde = Accent(alone: "˜", combining: "\u{303}", letters: "anoANO")
  }

  let plain, shifted: String
  let option, optionShifted: [UInt16: String]
  /// The dead keys, each with Option.
  let accents: [UInt16: Accent]

  func text(after strokes: [Stroke]) -> String {
    guard let last = strokes.last else { return "" }
    let text = text(of: last)
    guard strokes.count > 1, strokes[0].modifiers == [.option], let accent = accents[strokes[0].code] else {
      return text
    }
    if text == " " { return accent.alone }
    guard accent.letters.contains(text) else { return accent.alone + text }
    return (text + accent.combining).precomposedStringWithCanonicalMapping
  }

  private func text(of stroke: Stroke) -> String {
    let shift = stroke.modifiers.contains(.shift)
    if stroke.modifiers.contains(.option) { return (shift ? optionShifted : option)[stroke.code] ?? "" }
    return String((shift ? shifted : plain).dropFirst(Int(stroke.code)).prefix(1))
  }
}
