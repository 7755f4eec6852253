struct MenuChoice: Decodable {
  let pid: Int32
  /// From the menu bar down, such as View, then Home Screen.
  let titles: [String]
  /// The key that goes with Command, which is the same in every language.
  let shortcut: String?
}

extension Platform {
  /// A disabled item counts as none, since pressing it would do nothing and report success.
  func pressMenu(_ choice: MenuChoice) throws -> Bool {
    guard let bar = try accessibleApp(choice.pid)?.related(.menuBar).first,
      let item = try item(titled: choice.titles, in: bar) ?? item(withShortcut: choice.shortcut, in: bar),
      try item.facts().enabled != false
    else { return false }
    try item.perform(.press)
    return true
  }

  private func item(titled titles: [String], in bar: Element) throws -> Element? {
    var found: Element?
    for title in titles {
      let entries = try found.map(entries) ?? bar.related(.children)
      found = try entries.first { try $0.facts().title == title }
      if found == nil { break }
    }
    return found
  }

  private func item(withShortcut key: String?, in bar: Element) throws -> Element? {
    guard let key = key?.uppercased(), !key.isEmpty else { return nil }
    let limits = TreeLimits()
    let deadline = now() + limits.ms
    var queue = try bar.related(.children)
    var next = 0
    while next < queue.count {
      guard next < limits.count, now() < deadline else {
        throw Problem.refusal("The app's menus are too long or too slow to search. Press the keys instead.")
      }
      let item = queue[next]
      next += 1
      let facts = try item.facts()
      if facts.shortcut?.uppercased() == key, facts.shortcutModifiers ?? 0 == 0 { return item }
      queue += try entries(of: item)
    }
    return nil
  }

  /// An item's only child is its menu, whose children are the entries.
  private func entries(of item: Element) throws -> [Element] {
    try item.related(.children).first?.related(.children) ?? []
  }
}
