#if canImport(AppKit)
import AppKit
import RepriseCore

extension MacPlatform {
  func clipboardChanges() -> Int {
    pasteboard.use { $0.changeCount }
  }

  func clipboardText() -> String? {
    pasteboard.use { $0.string(forType: .string) }
  }

  func clipboardItems() -> [ClipboardItem] {
    pasteboard.use { pasteboard in (pasteboard.pasteboardItems ?? []).map(forms) }
  }

  func setClipboard(_ items: [ClipboardItem]) throws -> Int {
    let objects = items.filter { !$0.isEmpty }.map(pasteboardItem)
    return try pasteboard.use { (pasteboard: inout NSPasteboard) throws -> Int in
      let changes = pasteboard.clearContents()
      guard objects.isEmpty || pasteboard.writeObjects(objects) else {
        throw Problem.failure("The clipboard could not be written. Try again.")
      }
      return changes
    }
  }
}

private func forms(of item: NSPasteboardItem) -> ClipboardItem {
  var forms = ClipboardItem()
  for type in item.types {
    if let data = item.data(forType: type) { forms.append((type: type.rawValue, data: data)) }
  }
  return forms
}

/// A new one each time: an item that has been on a pasteboard cannot be written again.
private func pasteboardItem(_ forms: ClipboardItem) -> NSPasteboardItem {
  let item = NSPasteboardItem()
  for form in forms { _ = item.setData(form.data, forType: NSPasteboard.PasteboardType(form.type)) }
  return item
}
#endif
