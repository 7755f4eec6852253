import Foundation

private let mostBytes = 32 << 20
private let mostDepth = 64

/// Finds what JSONDecoder cannot be trusted with: it recurses on nesting, and some of its versions
/// trap on a key that is not a well-formed string.
func jsonFault(_ json: Data) -> String? {
  if json.count > mostBytes { return "it is over \(mostBytes >> 20) MB" }
  // A NUL would make the decoder guess at UTF-16.
  if json.contains(0) || !String(decoding: json, as: UTF8.self).utf8.elementsEqual(json) {
    return "it is not UTF-8 text"
  }
  var bytes = json.makeIterator()
  var depth = 0
  while let byte = bytes.next() {
    switch Unicode.Scalar(byte) {
    case "{", "[": depth += 1
    case "}", "]": depth -= 1
    case "\"": if !skipString(&bytes) { return "a text in it is not well-formed Unicode" }
    default: break
    }
    if depth > mostDepth { return "it is nested too deeply" }
  }
  return nil
}

private func skipString(_ bytes: inout Data.Iterator) -> Bool {
  while let byte = bytes.next(), byte >= 0x20 {
    if byte == UInt8(ascii: "\"") { return true }
    if byte == UInt8(ascii: "\\"), !skipEscape(&bytes) { return false }
  }
  return false
}

private func skipEscape(_ bytes: inout Data.Iterator) -> Bool {
  guard let letter = bytes.next() else { return false }
  guard letter == UInt8(ascii: "u") else { return #""\/bfnrt"#.utf8.contains(letter) }
  guard let unit = codeUnit(&bytes) else { return false }
  guard UTF16.isLeadSurrogate(unit) else { return !UTF16.isTrailSurrogate(unit) }
  return bytes.next() == UInt8(ascii: "\\") && bytes.next() == UInt8(ascii: "u")
    && codeUnit(&bytes).map(UTF16.isTrailSurrogate) == true
}

private func codeUnit(_ bytes: inout Data.Iterator) -> UInt16? {
  var unit: UInt16 = 0
  for _ in 0..<4 {
    guard let byte = bytes.next(), let digit = Character(Unicode.Scalar(byte)).hexDigitValue else {
      return nil
    }
    unit = unit << 4 | UInt16(digit)
  }
  return unit
}
