import XCTest

@testable import RepriseCore
@testable import RepriseMemory

final class ClipboardTests: MemoryTest {
  private lazy var clipboard = Clipboard(mac)

  private func copy(_ text: String) throws {
    _ = try mac.setClipboard([[("public.utf8-plain-text", Data(text.utf8))]])
  }

  func testWhatTheUserCopiesDuringALoanIsKept() throws {
    try copy("before")
    let loan = try clipboard.lend("ours")
    try copy("during")
    try clipboard.restore(loan)
    XCTAssertEqual(mac.clipboardText(), "during")
  }

  func testOverlappingLoansGiveBackTheUsersOwnInEitherOrder() throws {
    for reversed in [false, true] {
      try copy("before")
      let loans = [try clipboard.lend("one"), try clipboard.lend("two")]
      try (reversed ? loans.reversed() : loans).forEach(clipboard.restore)
      XCTAssertEqual(mac.clipboardText(), "before")
    }
  }

  func testALoanThatFailsLosesNothing() throws {
    try copy("before")
    fail("clipboard", times: 1)
    XCTAssertThrowsError(try clipboard.lend("ours"))
    XCTAssertEqual(mac.clipboardText(), "before")
  }

  func testAnEmptyClipboardIsEmptyAgain() throws {
    try clipboard.restore(clipboard.lend("ours"))
    XCTAssertEqual(mac.clipboardItems().count, 0)
  }
}
