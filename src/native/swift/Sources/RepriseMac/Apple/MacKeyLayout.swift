#if canImport(AppKit)
import Carbon
import Foundation
import RepriseCore

extension MacPlatform {
  func keyLayout(id: String?) -> KeyLayout? {
    guard let source = inputSource(id) else { return nil }
    // The source owns the table.
    return withExtendedLifetime(source) { () -> KeyLayout? in
      guard let pointer = TISGetInputSourceProperty(source, kTISPropertyUnicodeKeyLayoutData) else {
        return nil
      }
      let table = Unmanaged<CFData>.fromOpaque(pointer).takeUnretainedValue() as Data
      return MacKeyLayout(table: [UInt8](table), keyboardType: UInt32(LMGetKbdType()))
    }
  }

  private func inputSource(_ id: String?) -> TISInputSource? {
    guard let id else { return TISCopyCurrentKeyboardLayoutInputSource()?.takeRetainedValue() }
    let filter = [kTISPropertyInputSourceID as String: id] as CFDictionary
    // True takes in the layouts that the user has not turned on.
    return (TISCreateInputSourceList(filter, true)?.takeRetainedValue() as? [TISInputSource])?.first
  }
}

private struct MacKeyLayout: KeyLayout {
  let table: [UInt8]
  let keyboardType: UInt32

  func text(after strokes: [Stroke]) -> String {
    table.withUnsafeBytes { (bytes: UnsafeRawBufferPointer) -> String in
      guard let layout = bytes.baseAddress?.assumingMemoryBound(to: UCKeyboardLayout.self) else { return "" }
      var deadKeys: UInt32 = 0
      var units = [UInt16](repeating: 0, count: 8)
      var length = 0
      for stroke in strokes {
        // Carbon's shiftKey and optionKey, shifted down by 8 bits.
        let shift: UInt32 = stroke.modifiers.contains(.shift) ? 2 : 0
        let option: UInt32 = stroke.modifiers.contains(.option) ? 8 : 0
        let status = UCKeyTranslate(
          layout, stroke.code, UInt16(kUCKeyActionDown), shift | option, keyboardType, 0, &deadKeys, 8,
          &length,
          &units)
        if status != 0 { return "" }
      }
      return String(decoding: units.prefix(length), as: UTF16.self)
    }
  }
}
#endif
