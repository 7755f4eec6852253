import Foundation

struct Filming: Decodable {
  let window: WindowRef?
  let area: Box?
  let path: AbsolutePath
}

/// Videos, each made by a screencapture that runs until it is interrupted.
final class Films {
  private let platform: Platform
  private let running = Handles<(recorder: Child, path: String)>()

  init(_ platform: Platform) {
    self.platform = platform
  }

  func start(_ filming: Filming) throws -> Int {
    let subject = try subjectArguments(filming)
    try platform.require(.screenRecording)
    let path = filming.path.text
    // An old file would pass for the new video.
    if FileManager.default.fileExists(atPath: path) {
      throw Problem.refusal("\(path) already exists. Choose another name for the video.")
    }
    let recorder = try platform.launch(screencapture, ["-v"] + subject + ["-x", "-o", path])
    if let exit = recorder.wait(ms: 500) {
      throw Problem.refusal(
        "The recorder ended at once, with \(exit.summary). Check that the window is on screen, "
          + "that the folder exists, and that Screen Recording is granted.")
    }
    return running.add((recorder, path))
  }

  func end(_ id: Int) throws {
    guard let (recorder, path) = running.remove(id) else { return }
    recorder.interrupt()
    guard let exit = recorder.wait(ms: 30_000) else {
      recorder.kill()
      throw Problem.failure("The recorder did not finish in 30 s, so \(path) may not play. Record again.")
    }
    // An interrupted screencapture may report the signal's number.
    guard [0, 2].contains(exit.status), FileManager.default.fileExists(atPath: path) else {
      throw Problem.failure("The recorder left no whole video at \(path) (\(exit.summary)). Record again.")
    }
  }

  private func subjectArguments(_ filming: Filming) throws -> [String] {
    if let area = filming.area { return try areaArguments(area) }
    guard let id = filming.window?.id, id != 0 else {
      throw Problem.refusal("macOS does not list that window, so it cannot be filmed. Film its area instead.")
    }
    return ["-l", String(id)]
  }
}
