import Foundation
import RepriseCore

/// Plays osascript and screencapture.
final class MemoryChild: Child {
  private let platform: MemoryPlatform
  private let output: URL
  private let fault: World.Fault.Kind?
  private var exit: Exit?

  init(_ program: String, _ arguments: [String], on platform: MemoryPlatform) {
    let name = URL(fileURLWithPath: program).lastPathComponent
    self.platform = platform
    output = URL(fileURLWithPath: arguments.last ?? "/")
    fault = platform.world.use { world in
      world.actions.append(Action(type: name, details: arguments))
      return world.takeFault(name)
    }
    if fault == .error {
      exit = Exit(status: 1, complaint: "\(name) is out of order")
    } else if name == "osascript", fault == nil {
      let pid = arguments.last.flatMap { Int32($0.filter(\.isNumber)) }
      platform.world.use { $0.activate(pid ?? 0) }
      exit = Exit(status: 0, complaint: "")
    } else if !arguments.contains("-v") {
      finish(status: 0)
    }
  }

  func wait(ms: Double) -> Exit? {
    if exit == nil { platform.sleep(ms: ms) }
    return exit
  }

  func interrupt() {
    finish(status: 2)
  }

  func kill() {
    platform.world.use { $0.note("kill") }
  }

  private func finish(status: Int32) {
    if fault == .silence { return }
    if fault == nil { try? Data("pictures".utf8).write(to: output) }
    exit = Exit(status: status, complaint: "")
  }
}
