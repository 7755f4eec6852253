struct WindowRef: Decodable {
  /// 0 where the window server's list has no entry for it.
  let id: UInt32
  let pid: Int32
}

struct Window: Encodable {
  let id: UInt32
  let pid: Int32
  let title, app: String
  let appId: String?
  let bounds: Box
  let onScreen, focused, overlay: Bool
}

struct RunningApp: Encodable {
  struct MainWindow: Encodable {
    let title: String
    let bounds: Box
    let minimised: Bool
  }

  let pid: Int32
  let active, hidden: Bool
  let mainWindow: MainWindow?
}

extension ListedWindow {
  /// Apps keep tiny and invisible helper windows on the ordinary layer too.
  fileprivate var isOverlay: Bool {
    layer != 0 || alpha == 0 || bounds.w <= 40 || bounds.h <= 40
  }
}

extension Platform {
  func windows() throws -> [Window] {
    let shown = try listWindows(onScreenOnly: true).filter(\.bounds.isReal)
    let shownIds = Set(shown.map(\.id))
    let all =
      try shown + listWindows(onScreenOnly: false).filter { $0.bounds.isReal && !shownIds.contains($0.id) }
    let owners = Set(all.map(\.pid)).reduce(into: [Int32: App]()) { $0[$1] = app(pid: $1) }
    let focused = shown.first { !$0.isOverlay && owners[$0.pid]?.active == true }
    return all.map {
      Window(
        id: $0.id, pid: $0.pid, title: $0.title, app: $0.owner, appId: owners[$0.pid]?.appId,
        bounds: $0.bounds,
        onScreen: shownIds.contains($0.id), focused: $0.id == focused?.id, overlay: $0.isOverlay)
    }
  }

  func isInFront(_ window: WindowRef) throws -> Bool {
    if window.id == 0 { return app(pid: window.pid)?.active == true }
    return try windows().contains { $0.id == window.id && $0.focused }
  }

  func runningApp(_ appId: String) throws -> RunningApp? {
    let instances = apps(appId: appId)
    guard let app = instances.first(where: \.active) ?? instances.first else { return nil }
    let window = try mainWindow(app.pid)?.facts()
    let mainWindow = window?.realBounds.map {
      RunningApp.MainWindow(title: window?.title ?? "", bounds: $0, minimised: window?.minimised == true)
    }
    return RunningApp(pid: app.pid, active: app.active, hidden: app.hidden, mainWindow: mainWindow)
  }
}
