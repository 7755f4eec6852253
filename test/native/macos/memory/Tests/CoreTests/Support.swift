import XCTest

@testable import RepriseCore
@testable import RepriseMemory

/// A fresh Mac in memory for each test, on which app 1 is in front of app 2.
class MemoryTest: XCTestCase {
  let mac = MemoryPlatform()
  let area = Box(x: 10, y: 20, w: 400, h: 800)

  override func setUp() {
    mac.world.use { world in
      world.apps = [1, 2].map { World.Process(pid: $0, appId: "app.\($0)", hidden: false, element: Node()) }
      world.front = 1
    }
  }

  func decode<Value: Decodable>(_ json: String) throws -> Value {
    try Request(Data(json.utf8), payload: Data()).arguments()
  }

  func fail(_ part: String, _ kind: World.Fault.Kind = .error, times: Int = .max) {
    mac.world.use { $0.faults[part] = World.Fault(kind: kind, times: times) }
  }

  func list(
    _ id: UInt32, pid: Int32, title: String = "", at bounds: Box? = nil, layer: Int = 0, onScreen: Bool = true
  ) {
    let listed = ListedWindow(
      id: id, pid: pid, title: title, owner: "", bounds: bounds ?? area, layer: layer, alpha: 1)
    mac.world.use { $0.windows.append(World.Window(listed: listed, onScreen: onScreen)) }
  }

  func give(_ relation: Relation, _ nodes: [Node], toApp index: Int = 0) {
    mac.world.use { $0.apps[index].element.related[relation.rawValue] = nodes }
  }

  func node(
    _ role: String, _ title: String? = nil, _ children: [Node] = [], _ edit: (inout Node) -> Void = { _ in }
  ) -> Node {
    var node = Node(related: [Relation.children.rawValue: children])
    (node.facts.role, node.facts.title) = (role, title)
    edit(&node)
    return node
  }

  /// Each as its type and details, in one line. It forgets them.
  func actions() -> [String] {
    mac.world.use { world in
      defer { world.actions = [] }
      return world.actions.map { ([$0.type] + $0.details).joined(separator: " ") }
    }
  }

  func assertRefused(
    _ words: String, file: StaticString = #filePath, line: UInt = #line, _ body: () throws -> Any
  ) {
    XCTAssertThrowsError(try body(), file: file, line: line) { error in
      XCTAssertEqual(error as? Problem, .refusal(error.sentence), file: file, line: line)
      XCTAssert(error.sentence.contains(words), error.sentence, file: file, line: line)
    }
  }

  func assertFailed(
    _ words: String, file: StaticString = #filePath, line: UInt = #line, _ body: () throws -> Any
  ) {
    XCTAssertThrowsError(try body(), file: file, line: line) { error in
      XCTAssertEqual(error as? Problem, .failure(error.sentence), file: file, line: line)
      XCTAssert(error.sentence.contains(words), error.sentence, file: file, line: line)
    }
  }
}
