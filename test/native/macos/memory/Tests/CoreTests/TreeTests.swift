import XCTest

@testable import RepriseCore
@testable import RepriseMemory

final class TreeTests: MemoryTest {
  private func show(_ children: [Node]) {
    give(.mainWindow, [node("AXWindow", "Main", children)])
  }

  private func count(_ node: TreeNode?) -> Int {
    node.map { 1 + $0.children.map(count).reduce(0, +) } ?? 0
  }

  private func press(_ path: [Int], _ label: String) throws -> Bool {
    try mac.press(Pressing(pid: 1, path: path, label: label))
  }

  private func choose(_ titles: String..., shortcut: String? = nil) throws -> Bool {
    try mac.pressMenu(MenuChoice(pid: 1, titles: titles, shortcut: shortcut))
  }

  func testAFieldIsNeverNamedByItsContentsAndAPasswordHasNone() throws {
    show([
      node("AXStaticText") { $0.facts.value = "Paused" },
      node("AXTextField") { $0.facts.value = "typed" },
      node("AXTextField", "") {
        ($0.facts.subrole, $0.facts.placeholder, $0.facts.value) = ("AXSecureTextField", "PIN", "1234")
      },
    ])
    let children = try XCTUnwrap(mac.tree(1)).children
    XCTAssertEqual(children.map(\.label), ["Paused", nil, "PIN"])
    XCTAssertEqual(children.map(\.value), ["Paused", "typed", nil])
  }

  func testAFrameThatIsNoNumberIsLeftOut() throws {
    show([node("AXGroup") { $0.facts.bounds = Box(x: .infinity, y: .nan, w: 1, h: 1) }])
    XCTAssertNil(try XCTUnwrap(mac.tree(1)).children[0].bounds)
  }

  func testTheCountLimitSparesTheControlsAfterALongList() throws {
    show([node("AXList", nil, Array(repeating: node("AXRow"), count: 100)), node("AXButton", "Done")])
    let tree = try XCTUnwrap(mac.tree(1, limits: TreeLimits(count: 10)))
    XCTAssertEqual(count(tree), 10)
    XCTAssertEqual(tree.children.map(\.label), [nil, "Done"])
    XCTAssertEqual(tree.children.map(\.truncated), [true, nil])
  }

  func testTheDepthLimitMarksWhereItStopped() throws {
    show([(0..<100).reduce(node("AXGroup")) { inner, _ in node("AXGroup", nil, [inner]) }])
    let chain = Array(sequence(first: try XCTUnwrap(mac.tree(1))) { $0.children.first })
    XCTAssertEqual(chain.map { $0.truncated == true }, Array(repeating: false, count: 60) + [true])
  }

  func testASlowAppGivesWhatWasReadInTime() throws {
    show(Array(repeating: node("AXRow") { $0.ms = 1000 }, count: 50))
    let tree = try XCTUnwrap(mac.tree(1))
    XCTAssertEqual(tree.children.count, 3)
    XCTAssertEqual(tree.truncated, true)
  }

  func testAChildThatHasGoneKeepsItsPlaceSoPathsHold() throws {
    show([node("AXGroup") { $0.gone = true }, node("AXButton", "Resume")])
    XCTAssertEqual(try mac.tree(1)?.children.map(\.role), ["AXUnknown", "AXButton"])
    XCTAssert(try press([1], "Resume"))
    XCTAssertEqual(actions(), ["press Resume"])
  }

  func testNothingIsPressedThatHasChangedOrIsUnlabelledOrDisabled() throws {
    show([
      node("AXButton", "Quit"), node("AXButton", ""), node("AXButton", "OK") { $0.facts.enabled = false },
    ])
    for (path, label) in [
      ([0], "Resume"), ([1], ""), ([2], "OK"), ([3], "OK"), ([-1], "OK"), ([0, 0], "Quit"),
    ] {
      XCTAssertFalse(try press(path, label))
    }
    XCTAssertEqual(actions(), [])
  }

  func testAnAppThatDoesNotAnswerIsNotAnAppWithNoWindow() {
    show([])
    fail("accessibility")
    assertRefused("not answering") { try mac.tree(1) as Any }
    assertRefused("not answering") { try mac.runningApp("app.1") as Any }
  }

  func testAMenuItemIsFoundByItsPathOrElseByCommandAlone() throws {
    func menu(_ title: String, _ items: [Node]) -> Node {
      node("AXMenuItem", title, [node("AXMenu", nil, items)])
    }
    func item(_ title: String, _ key: String, modifiers: Int = 0, enabled: Bool = true) -> Node {
      node("AXMenuItem", title) {
        ($0.facts.shortcut, $0.facts.shortcutModifiers, $0.facts.enabled) = (key, modifiers, enabled)
      }
    }
    let view = [
      item("Shifted", "1", modifiers: 1), item("Casa", "1"), item("Off", "2", enabled: false),
      menu("Zoom", [item("In", "K")]),
    ]
    give(.menuBar, [node("AXMenuBar", nil, [menu("Vista", view)])])
    XCTAssert(try choose("Vista", "Zoom", "In", shortcut: "1"))
    XCTAssert(try choose("View", "Home Screen", shortcut: "1"))
    XCTAssert(try choose(shortcut: "k"))
    XCTAssertFalse(try choose("Vista", "Missing"))
    XCTAssertFalse(try choose("Vista", "Off", shortcut: "2"))
    XCTAssertEqual(actions(), ["menu In", "menu Casa", "menu In"])
  }
}
