#if canImport(AppKit)
import AppKit
import ApplicationServices
import RepriseCore

extension MacPlatform {
  func displays() throws -> [Box] {
    var ids = [CGDirectDisplayID](repeating: 0, count: 32)
    var count: UInt32 = 0
    guard CGGetActiveDisplayList(32, &ids, &count) == .success, count > 0 else {
      throw Problem.refusal("The Mac has no display that is awake. Wake it and try again.")
    }
    return ids.prefix(Int(count)).map { Box(CGDisplayBounds($0)) }
  }

  func listWindows(onScreenOnly: Bool) throws -> [ListedWindow] {
    let which: CGWindowListOption = onScreenOnly ? .optionOnScreenOnly : .optionAll
    let list = CGWindowListCopyWindowInfo([which, .excludeDesktopElements], kCGNullWindowID)
    guard let entries = list as? [[String: Any]] else {
      throw Problem.refusal("macOS lists no windows here. Run reprise in the Mac's own login, not over SSH.")
    }
    return entries.compactMap(listedWindow)
  }

  // A kept NSRunningApplication goes stale, as does NSWorkspace's list, so each call makes new ones.

  func app(pid: Int32) -> App? {
    NSRunningApplication(processIdentifier: pid).flatMap(living)
  }

  func apps(appId: String) -> [App] {
    NSRunningApplication.runningApplications(withBundleIdentifier: appId).compactMap(living)
  }

  func element(ofApp pid: Int32) -> Element {
    MacElement(element: AXUIElementCreateApplication(pid))
  }
}

private func living(_ app: NSRunningApplication) -> App? {
  if app.isTerminated { return nil }
  return App(
    pid: app.processIdentifier, appId: app.bundleIdentifier, active: app.isActive, hidden: app.isHidden)
}

private func listedWindow(_ entry: [String: Any]) -> ListedWindow? {
  func number(_ key: CFString) -> NSNumber? { entry[key as String] as? NSNumber }
  func text(_ key: CFString) -> String { entry[key as String] as? String ?? "" }
  guard let id = number(kCGWindowNumber), let pid = number(kCGWindowOwnerPID),
    let bounds = entry[kCGWindowBounds as String] as? [String: NSNumber],
    let x = bounds["X"], let y = bounds["Y"], let w = bounds["Width"], let h = bounds["Height"]
  else { return nil }
  return ListedWindow(
    id: id.uint32Value, pid: pid.int32Value, title: text(kCGWindowName), owner: text(kCGWindowOwnerName),
    bounds: Box(x: x.doubleValue, y: y.doubleValue, w: w.doubleValue, h: h.doubleValue),
    layer: number(kCGWindowLayer)?.intValue ?? 0, alpha: number(kCGWindowAlpha)?.doubleValue ?? 1)
}
#endif
