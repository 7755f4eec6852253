import Foundation

/// JSON with one key (`value`, `refusal` or `failure`), and the pixels where there are any.
public struct Reply {
  public let json: Data
  public let payload: Data

  public init<Value: Encodable>(value: Value, payload: Data = Data()) throws {
    json = try JSONEncoder().encode(["value": value])
    self.payload = payload
  }

  public init(_ problem: Problem) {
    let key = if case .refusal = problem { "refusal" } else { "failure" }
    json = (try? JSONEncoder().encode([key: problem.sentence])) ?? Data()
    payload = Data()
  }

  public static func done() throws -> Reply {
    try Reply(value: Bool?.none)
  }

  /// The caller owns the memory.
  public func block() -> UnsafeMutableRawPointer {
    let block = UnsafeMutableRawPointer.allocate(byteCount: 8 + json.count + payload.count, alignment: 8)
    var offset = 8
    for (index, part) in [json, payload].enumerated() {
      block.storeBytes(
        of: UInt32(clamping: part.count).littleEndian, toByteOffset: index * 4, as: UInt32.self)
      part.copyBytes(to: (block + offset).assumingMemoryBound(to: UInt8.self), count: part.count)
      offset += part.count
    }
    return block
  }
}
