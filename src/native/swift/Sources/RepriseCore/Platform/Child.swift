import Foundation

/// A program that was started.
public protocol Child: AnyObject {
  /// Nil if it is still running after this long.
  func wait(ms: Double) -> Exit?
  func interrupt()
  func kill()
}

public struct Exit {
  public var status: Int32
  /// What it wrote to standard error.
  public var complaint: String

  public init(status: Int32, complaint: String) {
    (self.status, self.complaint) = (status, complaint)
  }

  var summary: String {
    complaint.isEmpty ? "status \(status)" : "status \(status): \(complaint)"
  }
}

extension Platform {
  /// Throws unless the program succeeds in time.
  func run(_ program: String, _ arguments: [String], ms: Double) throws {
    let child = try launch(program, arguments)
    guard let exit = child.wait(ms: ms) else {
      child.kill()
      throw Problem.failure("\(program) did not finish in \(Int(ms / 1000)) s.")
    }
    if exit.status != 0 { throw Problem.failure("\(program) ended with \(exit.summary).") }
  }
}

/// A real process. It gets none of our standard streams, since they carry the MCP protocol.
public final class Subprocess: Child {
  private let process = Process()
  private let ended = DispatchGroup()
  private let errors: ScratchFolder

  public init(_ program: String, _ arguments: [String]) throws {
    errors = try ScratchFolder()
    let log = errors.file("stderr")
    try Data().write(to: log)
    process.executableURL = URL(fileURLWithPath: program)
    process.arguments = arguments
    // An open pipe, not /dev/null: a recorder may take the end of its input as the sign to stop.
    process.standardInput = Pipe()
    process.standardOutput = FileHandle.nullDevice
    process.standardError = try FileHandle(forWritingTo: log)
    // `waitUntilExit` would need a run loop.
    process.terminationHandler = { [ended] _ in ended.leave() }
    ended.enter()
    do {
      try process.run()
    } catch {
      process.terminationHandler = nil
      ended.leave()
      throw Problem.refusal("\(program) could not be started: \(error.localizedDescription)")
    }
  }

  public func wait(ms: Double) -> Exit? {
    guard ended.wait(timeout: .now() + ms / 1000) == .success else { return nil }
    let written = (try? Data(contentsOf: errors.file("stderr"))) ?? Data()
    let complaint = String(decoding: written.suffix(500), as: UTF8.self)
    return Exit(
      status: process.terminationStatus, complaint: complaint.trimmingCharacters(in: .whitespacesAndNewlines))
  }

  public func interrupt() {
    send(SIGINT)
  }

  public func kill() {
    send(SIGKILL)
  }

  private func send(_ signal: Int32) {
    if process.isRunning { signalProcess(process.processIdentifier, signal) }
  }
}

private func signalProcess(_ pid: Int32, _ signal: Int32) {
  _ = kill(pid, signal)
}
