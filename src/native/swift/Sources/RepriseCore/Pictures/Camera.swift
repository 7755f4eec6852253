import Foundation

public enum CaptureFault: Error {
  /// The same request may work in a moment.
  case transient
  /// ScreenCaptureKit never called back, as happens when another process runs the same executable.
  case noAnswer
}

/// A window where it lies, or with no window an area of the displays.
struct CaptureSubject: Decodable {
  let window: WindowRef?
  let area: Box
}

let screencapture = "/usr/sbin/screencapture"

/// How screencapture is told of an area.
func areaArguments(_ area: Box) throws -> [String] {
  guard area.w >= 1, area.h >= 1 else { throw Request.invalid("the area is empty") }
  return ["-R", [area.x, area.y, area.w, area.h].map { String(Int($0.rounded())) }.joined(separator: ",")]
}

/// Takes a picture by the best means that works.
final class Camera {
  private static let restMs = 60_000.0

  private let platform: Platform
  /// After a silence ScreenCaptureKit is left alone, or every picture would wait out its time limit.
  private let restingUntil = Locked(-Double.infinity)

  init(_ platform: Platform) {
    self.platform = platform
  }

  func capture(_ subject: CaptureSubject) throws -> Bitmap {
    let area = try areaArguments(subject.area)
    try platform.require(.screenRecording)
    var faults: [String] = []
    for means in means(for: subject, area) {
      do {
        let bitmap = try means()
        if !bitmap.isTransparent { return bitmap }
        faults.append("The picture was empty.")
      } catch {
        faults.append(error.sentence)
      }
    }
    throw Problem.refusal(
      "No picture could be taken. \(faults.joined(separator: " ")) "
        + "Check that the Mac is unlocked and the window is on screen, then try again.")
  }

  private func means(for subject: CaptureSubject, _ area: [String]) -> [() throws -> Bitmap] {
    guard let window = subject.window else {
      return [{ try self.withKit { try $0.screenshot(area: subject.area) } }, { try self.withTool(area) }]
    }
    let whatIsOnTop = {
      guard try self.platform.isInFront(window) else {
        throw Problem.refusal("The window is not in front, so its area may show another.")
      }
      return try self.withTool(area)
    }
    if window.id == 0 { return [whatIsOnTop] }
    return [
      { try self.withKit { try $0.screenshot(window: window.id) } },
      { try self.withTool(["-l", String(window.id)]) },
      whatIsOnTop,
    ]
  }

  private func withKit(_ screenshot: (Platform) throws -> Bitmap) throws -> Bitmap {
    let silent = Problem.refusal("ScreenCaptureKit is not answering.")
    guard platform.now() >= restingUntil.use({ $0 }) else { throw silent }
    for attempt in 1...3 {
      if attempt > 1 { platform.sleep(ms: 250) }
      do {
        return try screenshot(platform)
      } catch CaptureFault.transient {
        continue
      } catch CaptureFault.noAnswer {
        restingUntil.use { $0 = platform.now() + Self.restMs }
        throw silent
      }
    }
    throw Problem.refusal("ScreenCaptureKit failed three times.")
  }

  private func withTool(_ arguments: [String]) throws -> Bitmap {
    try withExtendedLifetime(ScratchFolder()) { folder in
      let path = folder.file("picture.png").path
      try platform.run(screencapture, arguments + ["-x", "-o", "-t", "png", path], ms: 10_000)
      return try platform.loadPicture(path: path)
    }
  }
}
