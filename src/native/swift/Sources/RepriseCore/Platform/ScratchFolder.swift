import Foundation

/// A temporary folder, private to the user, that lasts as long as this object.
final class ScratchFolder {
  private let url = FileManager.default.temporaryDirectory.appendingPathComponent("reprise-\(UUID())")

  init() throws {
    try FileManager.default.createDirectory(
      at: url, withIntermediateDirectories: false, attributes: [.posixPermissions: 0o700])
  }

  deinit {
    try? FileManager.default.removeItem(at: url)
  }

  func file(_ name: String) -> URL {
    url.appendingPathComponent(name)
  }
}
