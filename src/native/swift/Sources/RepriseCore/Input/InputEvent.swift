public enum Modifier: String, Codable, CaseIterable {
  case control, option, shift, command
}

public enum Button: String, Codable {
  case left, right, middle
}

/// CGEvent fields by number.
public struct EventFields: Equatable {
  public enum Integer: Equatable {
    case value(Int64)
    /// The system's clock at posting.
    case now
  }

  public var integers: [UInt32: Integer] = [:]
  public var doubles: [UInt32: Double] = [:]
}

/// One thing for the platform to send. src/native/input.ts says what each means.
public enum InputEvent: Equatable {
  public enum Stage: String { case down, drag, up }

  case move(Point, EventFields)
  case button(Stage, Button, Point, clicks: Int64?)
  case warp(Point)
  case cursor(taken: Bool)
  case scroll(Point, dx: Int32, dy: Int32, clearFlags: Bool, EventFields)
  case gesture(Point, EventFields)
  case modifier(code: UInt16, down: Bool, held: [Modifier])
  case key(code: UInt16, down: Bool, held: [Modifier], repeats: Bool)
  /// At most 20 UTF-16 units, which is all that a key event carries.
  case text(String)

  /// It only undoes something, so it is right to send whichever app is in front.
  var letsGo: Bool {
    switch self {
    case .button(.up, _, _, _), .cursor(false), .modifier(_, false, _), .key(_, false, _, _), .warp:
      return true
    default: return false
    }
  }
}

enum Step: Equatable {
  case wait(ms: Double)
  case send(InputEvent)
}
