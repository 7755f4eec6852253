final class TreeNode: Encodable {
  let role: String
  let subrole, identifier, label, value: String?
  let enabled, focused: Bool?
  let bounds: Box?
  var children: [TreeNode] = []
  var truncated: Bool?

  init(_ facts: ElementFacts) {
    role = facts.role ?? "AXUnknown"
    (subrole, identifier, label, value) = (facts.subrole, facts.identifier, facts.label, facts.shownValue)
    (enabled, focused, bounds) = (facts.enabled, facts.focused, facts.realBounds)
  }
}

struct TreeLimits {
  var depth = 60
  var count = 5000
  var ms = 3000.0
}

struct Pressing: Decodable {
  let pid: Int32
  let path: [Int]
  let label: String
}

extension Platform {
  /// Breadth first, so that a limit costs the depths of one long list and not the controls after it.
  func tree(_ pid: Int32, limits: TreeLimits = TreeLimits()) throws -> TreeNode? {
    try? accessibleApp(pid)?.set(.manualAccessibility, true)
    guard let window = try mainWindow(pid) else { return nil }
    let deadline = now() + limits.ms
    let root = TreeNode(try window.facts())
    var queue = [(element: window, node: root, depth: 0)]
    var next = 0
    while next < queue.count {
      let (element, node, depth) = queue[next]
      next += 1
      guard now() < deadline, let children = try? element.related(.children) else {
        node.truncated = true
        continue
      }
      for child in children {
        guard depth < limits.depth, queue.count < limits.count, now() < deadline else {
          node.truncated = true
          break
        }
        // One that cannot be read keeps its place, since `press` counts children.
        let facts = try? child.facts()
        let childNode = TreeNode(facts ?? ElementFacts())
        if facts == nil { childNode.truncated = true }
        node.children.append(childNode)
        queue.append((child, childNode, depth + 1))
      }
    }
    return root
  }

  func press(_ pressing: Pressing) throws -> Bool {
    guard var element = try mainWindow(pressing.pid) else { return false }
    for index in pressing.path {
      let children = try element.related(.children)
      guard children.indices.contains(index) else { return false }
      element = children[index]
    }
    // An unlabelled element never matches: in iPhone Mirroring such a button may quit the app.
    let facts = try element.facts()
    guard facts.label == pressing.label, facts.enabled != false else { return false }
    try element.perform(.press)
    return true
  }
}
