#if canImport(AppKit)
import AppKit
import ApplicationServices
import RepriseCore
import Vision

/// macOS itself. Node runs no Cocoa run loop, so nothing here uses the main queue, or an object that
/// only that loop would refresh.
final class MacPlatform: Platform {
  /// macOS counts the hides, and shows the cursor only when each has been undone.
  let cursorTaken = Locked(false)
  /// NSPasteboard is not safe from two threads at once.
  let pasteboard = Locked(NSPasteboard.general)
  let detectors = Locked([DetectorKey: VNCoreMLModel]())

  func start() {
    // ScreenCaptureKit aborts unless CoreGraphics is already connected to the window server.
    _ = CGMainDisplayID()
    // A process's first key event may load the keyboard layout, which only the main thread may do.
    _ = CGEvent(keyboardEventSource: nil, virtualKey: 0, keyDown: true)
    // On the system-wide element, this holds for every element.
    _ = AXUIElementSetMessagingTimeout(AXUIElementCreateSystemWide(), 1.5)
  }

  func now() -> Double {
    Double(DispatchTime.now().uptimeNanoseconds) / 1_000_000
  }

  func sleep(ms: Double) {
    Thread.sleep(forTimeInterval: ms / 1000)
  }

  func launch(_ program: String, _ arguments: [String]) throws -> Child {
    try Subprocess(program, arguments)
  }

  func isGranted(_ grant: Grant) -> Bool {
    switch grant {
    case .accessibility: return AXIsProcessTrusted()
    case .screenRecording: return CGPreflightScreenCaptureAccess()
    case .inputMonitoring: return CGPreflightListenEventAccess()
    }
  }

  func prompt(for grant: Grant) {
    switch grant {
    case .accessibility:
      let key = kAXTrustedCheckOptionPrompt.takeUnretainedValue() as String
      _ = AXIsProcessTrustedWithOptions([key: true] as CFDictionary)
    case .screenRecording: _ = CGRequestScreenCaptureAccess()
    case .inputMonitoring: _ = CGRequestListenEventAccess()
    }
  }
}

extension Position {
  init(_ point: CGPoint) {
    self.init(x: Double(point.x), y: Double(point.y))
  }

  var cgPoint: CGPoint {
    CGPoint(x: x, y: y)
  }
}

extension Box {
  init(_ rect: CGRect) {
    self.init(
      x: Double(rect.origin.x), y: Double(rect.origin.y), w: Double(rect.size.width),
      h: Double(rect.size.height))
  }
}
#endif
