#if canImport(AppKit)
import CoreGraphics
import Foundation
import RepriseCore

extension MacPlatform {
  func tapInput(_ hear: @escaping (Heard) -> Void) throws -> () -> Void {
    let tap = MacEventTap(hear)
    let started = Handover<Bool>()
    // A tap is silent without a run loop, and Node's threads have none.
    Thread { tap.run(started) }.start()
    guard started.take() == true else { throw Grant.inputMonitoring.missing }
    return { tap.wanted.use { $0 = false } }
  }
}

private let heardTypes: [CGEventType] = [
  .leftMouseDown, .leftMouseUp, .rightMouseDown, .rightMouseUp, .otherMouseDown, .otherMouseUp, .scrollWheel,
  .keyDown,
]

private final class MacEventTap: @unchecked Sendable {
  let wanted = Locked(true)
  private let hear: (Heard) -> Void
  private var port: CFMachPort?

  init(_ hear: @escaping (Heard) -> Void) {
    self.hear = hear
  }

  func run(_ started: Handover<Bool>) {
    var mask: CGEventMask = 0
    for type in heardTypes { mask |= CGEventMask(1) << CGEventMask(type.rawValue) }
    let callback: CGEventTapCallBack = { _, type, event, context in
      if let context { Unmanaged<MacEventTap>.fromOpaque(context).takeUnretainedValue().receive(type, event) }
      return Unmanaged.passUnretained(event)
    }
    port = CGEvent.tapCreate(
      tap: .cgSessionEventTap, place: .tailAppendEventTap, options: .listenOnly, eventsOfInterest: mask,
      callback: callback, userInfo: Unmanaged.passUnretained(self).toOpaque())
    guard let port, let source = CFMachPortCreateRunLoopSource(kCFAllocatorDefault, port, 0) else {
      return started.give(false)
    }
    CFRunLoopAddSource(CFRunLoopGetCurrent(), source, .commonModes)
    started.give(true)
    // Short turns, since a request to stop a run loop is lost if it comes before the loop runs.
    while wanted.use({ $0 }), CFRunLoopRunInMode(.defaultMode, 0.2, false) != .finished {}
    CFMachPortInvalidate(port)
  }

  private func receive(_ type: CGEventType, _ event: CGEvent) {
    if type == .tapDisabledByTimeout || type == .tapDisabledByUserInput {
      if let port { CGEvent.tapEnable(tap: port, enable: true) }
    } else if event.getIntegerValueField(.eventSourceUnixProcessID) != Int64(getpid()),
      let input = heard(type, event)
    {
      hear(input)
    }
  }
}

private func heard(_ type: CGEventType, _ event: CGEvent) -> Heard? {
  let at = Position(event.location)
  switch type {
  case .leftMouseDown, .leftMouseUp: return Heard(button: .left, down: type == .leftMouseDown, at: at)
  case .rightMouseDown, .rightMouseUp: return Heard(button: .right, down: type == .rightMouseDown, at: at)
  case .otherMouseDown, .otherMouseUp:
    guard event.getIntegerValueField(.mouseEventButtonNumber) == 2 else { return nil }
    return Heard(button: .middle, down: type == .otherMouseDown, at: at)
  case .scrollWheel:
    let dx = event.getIntegerValueField(.scrollWheelEventPointDeltaAxis2)
    let dy = event.getIntegerValueField(.scrollWheelEventPointDeltaAxis1)
    return Heard(scrollAt: at, dx: Double(dx), dy: Double(dy))
  case .keyDown:
    var units = [UInt16](repeating: 0, count: 20)
    var length = 0
    event.keyboardGetUnicodeString(maxStringLength: 20, actualStringLength: &length, unicodeString: &units)
    let code = UInt16(truncatingIfNeeded: event.getIntegerValueField(.keyboardEventKeycode))
    let stroke = Stroke(code: code, modifiers: Modifier.allCases.filter { event.flags.contains($0.flag) })
    return Heard(key: stroke, text: String(decoding: units.prefix(max(length, 0)), as: UTF16.self))
  default: return nil
  }
}
#endif
