/// One thing that the user did, in the shape of the port's `HeardInput`.
public struct Heard: Codable, Equatable {
  private var type: String
  var ms: Double?
  private var at: Position?
  private var button: MouseButton?
  private var dx, dy: Double?
  private var code: UInt16?
  private var modifiers: [Modifier]?
  private var text: String?

  public init(button: MouseButton, down: Bool, at: Position) {
    (type, self.button, self.at) = (down ? "down" : "up", button, at)
  }

  public init(scrollAt at: Position, dx: Double, dy: Double) {
    (type, self.at, self.dx, self.dy) = ("scroll", at, dx, dy)
  }

  public init(key: Stroke, text: String) {
    (type, code, modifiers, self.text) = ("key", key.code, key.modifiers, text)
  }
}

/// Keeps what event taps hear until Node asks, since a tap's thread may not wait for JavaScript.
final class Listeners {
  struct Batch: Encodable {
    var heard: [Heard] = []
    /// How many more came than could be kept.
    var lost = 0
  }

  private static let mostKept = 10_000

  private let platform: Platform
  private let taps = Handles<(queue: Locked<Batch>, end: () -> Void)>()

  init(_ platform: Platform) {
    self.platform = platform
  }

  func start() throws -> Int {
    try platform.require(.inputMonitoring)
    let queue = Locked(Batch())
    let began = platform.now()
    let end = try platform.tapInput { [platform] input in
      var input = input
      input.ms = platform.now() - began
      queue.use { if $0.heard.count < Self.mostKept { $0.heard.append(input) } else { $0.lost += 1 } }
    }
    return taps.add((queue, end))
  }

  func drain(_ id: Int) -> Batch {
    take(taps[id]?.queue)
  }

  /// Returns what was heard since the last drain.
  func end(_ id: Int) -> Batch {
    let tap = taps.remove(id)
    tap?.end()
    return take(tap?.queue)
  }

  private func take(_ queue: Locked<Batch>?) -> Batch {
    var batch = Batch()
    queue?.use { swap(&$0, &batch) }
    return batch
  }
}
