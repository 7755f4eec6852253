import XCTest

@testable import RepriseCore
@testable import RepriseMemory

final class WindowTests: MemoryTest {
  private func raise(_ id: Int, pid: Int, force: Bool = false) throws {
    try mac.raise(decode(#"{"window":{"id":\#(id),"pid":\#(pid)},"force":\#(force)}"#))
  }

  func testFocusGoesToTheActiveAppsFirstOrdinaryWindow() throws {
    list(9, pid: 1, onScreen: false)
    list(5, pid: 1, layer: 25)
    list(4, pid: 1, at: Box(x: 0, y: 0, w: 30, h: 30))
    list(3, pid: 2)
    list(2, pid: 1)
    list(1, pid: 1)
    let windows = try mac.windows()
    XCTAssertEqual(windows.map(\.id), [5, 4, 3, 2, 1, 9])
    XCTAssertEqual(windows.filter(\.focused).map(\.id), [2])
    XCTAssertEqual(windows.filter(\.overlay).map(\.id), [5, 4])
  }

  func testAMinimisedWindowIsFoundThoughItIsNotMain() throws {
    give(
      .windows,
      [
        node("AXScrollArea"),
        node("AXWindow", "Notes") { ($0.facts.bounds, $0.facts.minimised) = (area, true) },
      ])
    XCTAssertEqual(try mac.runningApp("app.1")?.mainWindow?.minimised, true)
  }

  func testAWindowInFrontIsLeftAlone() throws {
    list(1, pid: 1)
    try raise(1, pid: 1)
    try raise(0, pid: 1)
    XCTAssertEqual(actions(), [])
  }

  func testSystemEventsIsAskedFirstAndAccessibilityIfItFailsOrHangs() throws {
    list(2, pid: 2)
    for (fault, rest) in [
      (nil, []), (.error, ["set AXFrontmost true"]), (.silence, ["kill", "set AXFrontmost true"]),
    ]
      as [(World.Fault.Kind?, [String])]
    {
      mac.world.use { $0.front = 1 }
      if let fault { fail("osascript", fault) }
      try raise(2, pid: 2)
      let done = actions()
      XCTAssert(done[0].hasSuffix("whose unix id is 2) to true"))
      XCTAssertEqual(Array(done.dropFirst()), rest)
      XCTAssertEqual(mac.app(pid: 2)?.active, true)
    }
  }

  func testWhenBothWaysFailTheMessageNamesAutomation() {
    fail("osascript")
    fail("frontmost")
    assertFailed("Automation") { try raise(0, pid: 2) }
    assertRefused("no longer running") { try raise(0, pid: 3) }
  }

  func testOneOfAnAppsWindowsIsChosenByTitleThenPlace() throws {
    let elsewhere = Box(x: 500, y: 20, w: 400, h: 800)
    list(1, pid: 1, title: "Untitled")
    list(2, pid: 1, title: "Untitled", at: elsewhere)
    give(
      .windows,
      [
        node("AXWindow", "Other") { $0.facts.bounds = elsewhere },
        node("AXWindow", "Untitled") { ($0.facts.bounds, $0.facts.identifier) = (area, "first") },
        node("AXWindow", "Untitled") { ($0.facts.bounds, $0.facts.identifier) = (elsewhere, "second") },
      ])
    try raise(2, pid: 1)
    XCTAssertEqual(actions(), ["raise second"])
  }

  func testForceShowsTheAppAndRestoresAndRaisesItsWindow() throws {
    give(.mainWindow, [node("AXWindow", "Phone")], toApp: 1)
    mac.world.use { $0.apps[1].hidden = true }
    try raise(0, pid: 2, force: true)
    XCTAssertEqual(
      actions(), ["set AXHidden false", "set AXMinimized false", "raise Phone", "set AXFrontmost true"])
  }
}
