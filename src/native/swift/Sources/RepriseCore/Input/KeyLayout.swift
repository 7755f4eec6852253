public struct Stroke: Codable, Equatable {
  public var code: UInt16
  public var modifiers: [Modifier]

  public init(code: UInt16, modifiers: [Modifier]) {
    (self.code, self.modifiers) = (code, modifiers)
  }
}

/// What keys type. Going from a character to its keys is done above this.
public protocol KeyLayout {
  /// The text that the last stroke gives, from a fresh start. A dead key gives none.
  func text(after strokes: [Stroke]) -> String
}

struct LayoutQuery: Decodable {
  /// "Italian", or a whole input source id.
  let name: String?
  /// iOS has the two keys that ISO keyboards add or move the other way round.
  let swapIsoKeys: Bool
}

extension Platform {
  func strokes(_ query: LayoutQuery) -> [String: [Stroke]]? {
    let id = query.name.map { $0.contains(".") ? $0 : "com.apple.keylayout.\($0)" }
    return keyLayout(id: id).map { invert($0, swapIsoKeys: query.swapIsoKeys) }
  }
}

/// The main block and the two JIS keys. The keypad is left out: apps treat its digits differently.
private let typingCodes: [UInt16] = Array(0...0x32) + [0x5D, 0x5E]
/// The simplest first, since the first way found to a character is kept.
private let levels: [[Modifier]] = [[], [.shift], [.option], [.option, .shift]]
private let space: UInt16 = 0x31

func invert(_ layout: KeyLayout, swapIsoKeys: Bool) -> [String: [Stroke]] {
  var ways = ["\n": [Stroke(code: 0x24, modifiers: [])], "\t": [Stroke(code: 0x30, modifiers: [])]]
  func offer(_ strokes: [Stroke]) {
    let text = layout.text(after: strokes)
    // A dead key before a letter that it does not suit gives two characters.
    guard text.count == 1, ways[text] == nil else { return }
    if text.unicodeScalars.allSatisfy({ $0.properties.generalCategory != .control }) { ways[text] = strokes }
  }

  let strokes = levels.flatMap { level in typingCodes.map { Stroke(code: $0, modifiers: level) } }
  let typing = strokes.filter { !layout.text(after: [$0]).isEmpty }
  let plainSpace = Stroke(code: space, modifiers: [])
  // A key that does nothing also gives no text, but it leaves the space after it alone.
  let dead = strokes.filter { !typing.contains($0) && layout.text(after: [$0, plainSpace]) != " " }
  for stroke in [plainSpace] + typing { offer([stroke]) }
  for base in [plainSpace] + typing {
    for accent in dead { offer([accent, base]) }
  }

  let swaps: [UInt16: UInt16] = swapIsoKeys ? [0x0A: 0x32, 0x32: 0x0A] : [:]
  return ways.mapValues { $0.map { Stroke(code: swaps[$0.code] ?? $0.code, modifiers: $0.modifiers) } }
}
