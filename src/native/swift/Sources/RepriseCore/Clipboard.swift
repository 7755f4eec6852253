import Foundation

/// Borrows the user's clipboard, and gives it back.
final class Clipboard {
  private struct Loan {
    let saved: [ClipboardItem]
    /// The clipboard's count of changes once our text was on it, which also names the loan.
    let changes: Int
  }

  private let platform: Platform
  private let loan = Locked<Loan?>(nil)

  init(_ platform: Platform) {
    self.platform = platform
  }

  func lend(_ text: String) throws -> Int {
    try loan.use { loan in
      // While an earlier loan's text is still there, what belongs to the user is what that loan saved.
      let earlier = loan?.changes == platform.clipboardChanges() ? loan?.saved : nil
      let saved = earlier ?? platform.clipboardItems()
      // Clipboard managers keep no record of an item marked transient, and the text may be a secret.
      let item = [("public.utf8-plain-text", Data(text.utf8)), ("org.nspasteboard.TransientType", Data())]
      do {
        let changes = try platform.setClipboard([item])
        loan = Loan(saved: saved, changes: changes)
        return changes
      } catch {
        loan = nil
        _ = try? platform.setClipboard(saved)
        throw error
      }
    }
  }

  /// Does nothing if the user has copied since, or a later loan has taken this one over.
  func restore(_ id: Int) throws {
    try loan.use { loan in
      guard let ended = loan, ended.changes == id else { return }
      loan = nil
      if platform.clipboardChanges() == id { _ = try platform.setClipboard(ended.saved) }
    }
  }
}
