/// No desktop is this large. Within it, every conversion to an integer is safe.
let farthest = 1_000_000.0

/// Not `Point`, which Apple's headers also declare.
public struct Position: Codable, Equatable {
  public var x, y: Double

  public init(x: Double, y: Double) {
    (self.x, self.y) = (x, y)
  }

  public init(from decoder: Decoder) throws {
    let values = try decoder.container(keyedBy: CodingKeys.self)
    x = try values.decode(.x, in: -farthest...farthest)
    y = try values.decode(.y, in: -farthest...farthest)
  }
}

public struct Box: Codable, Equatable {
  public var x, y, w, h: Double

  public init(x: Double, y: Double, w: Double, h: Double) {
    (self.x, self.y, self.w, self.h) = (x, y, w, h)
  }

  public init(from decoder: Decoder) throws {
    let values = try decoder.container(keyedBy: CodingKeys.self)
    x = try values.decode(.x, in: -farthest...farthest)
    y = try values.decode(.y, in: -farthest...farthest)
    w = try values.decode(.w, in: 0...farthest)
    h = try values.decode(.h, in: 0...farthest)
  }

  /// Apps report infinite and NaN frames for elements that they have not laid out.
  var isReal: Bool {
    [x, y, w, h].allSatisfy { abs($0) <= farthest } && w >= 0 && h >= 0
  }

  public func contains(_ other: Box) -> Bool {
    other.x >= x && other.y >= y && other.x + other.w <= x + w && other.y + other.h <= y + h
  }

  func distance(to other: Box) -> Double {
    max(abs(x - other.x), abs(y - other.y), abs(w - other.w), abs(h - other.h))
  }
}
