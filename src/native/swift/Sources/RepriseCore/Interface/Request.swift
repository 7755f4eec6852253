import Foundation

/// A JSON object whose `op` names the call and whose other keys are its arguments.
public struct Request {
  public let payload: Data
  private let json: Data

  public init(_ json: Data, payload: Data) throws {
    if let fault = jsonFault(json) { throw Request.invalid(fault) }
    (self.json, self.payload) = (json, payload)
  }

  public func op() throws -> String {
    struct Head: Decodable { let op: String }
    return try arguments(Head.self).op
  }

  /// Its messages name the place and never the value, which may be a secret.
  public func arguments<Arguments: Decodable>(_ type: Arguments.Type = Arguments.self) throws -> Arguments {
    do {
      return try JSONDecoder().decode(type, from: json)
    } catch DecodingError.keyNotFound(let key, let context) {
      throw Request.invalid("\(place(context.codingPath + [key])) is missing")
    } catch DecodingError.typeMismatch(_, let context), DecodingError.valueNotFound(_, let context) {
      throw Request.invalid("\(place(context.codingPath)) has the wrong type")
    } catch DecodingError.dataCorrupted(let context) where !context.codingPath.isEmpty {
      throw Request.invalid("\(place(context.codingPath)) is not an allowed value")
    } catch {
      throw error as? Problem ?? Request.invalid("it is not JSON, or a number in it does not fit")
    }
  }

  static func invalid(_ fault: String) -> Problem {
    .refusal("The macOS library cannot use this request: \(fault). Correct it and try again.")
  }
}

private func place(_ path: [CodingKey]) -> String {
  let parts = path.map { key in key.intValue.map { "[\($0)]" } ?? ".\(key.stringValue)" }
  return path.isEmpty ? "the request" : String(parts.joined().drop { $0 == "." })
}

extension KeyedDecodingContainer {
  func decode<Value: Decodable & Comparable>(_ key: Key, in range: ClosedRange<Value>) throws -> Value {
    let value = try decode(Value.self, forKey: key)
    if range.contains(value) { return value }
    throw Request.invalid(
      "\(place(codingPath + [key])) must be from \(range.lowerBound) to \(range.upperBound)")
  }
}

/// A path that is safe as a program's argument: it cannot pass for an option, and holds no NUL.
struct AbsolutePath: Decodable {
  let text: String

  init(from decoder: Decoder) throws {
    text = try decoder.singleValueContainer().decode(String.self)
    guard text.utf8.first == UInt8(ascii: "/"), !text.utf8.contains(0), text.utf8.count < 1024 else {
      throw Request.invalid("\(place(decoder.codingPath)) must be an absolute path")
    }
  }
}
