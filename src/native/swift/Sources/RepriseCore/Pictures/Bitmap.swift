import Foundation

/// Four bytes a pixel (red, green, blue, alpha), with no gap between rows.
public struct Bitmap {
  public static let longestSide = 16_384

  public let width, height: Int
  public let pixels: Data

  public init(width: Int, height: Int, pixels: Data) throws {
    guard pixels.count == (try Bitmap.byteCount(width: width, height: height)) else {
      throw Request.invalid(
        "a picture of \(width) by \(height) needs \(width * height * 4) bytes, not \(pixels.count)")
    }
    (self.width, self.height, self.pixels) = (width, height, pixels)
  }

  /// From a request's `width`, `height` and payload.
  public init(_ request: Request) throws {
    struct Size: Decodable { let width, height: Int }
    let size = try request.arguments(Size.self)
    try self.init(width: size.width, height: size.height, pixels: request.payload)
  }

  public static func byteCount(width: Int, height: Int) throws -> Int {
    guard (1...longestSide).contains(width), (1...longestSide).contains(height) else {
      throw Request.invalid("a picture's sides must be from 1 to \(longestSide) pixels")
    }
    return width * height * 4
  }

  /// What a capture gives when nothing was drawn. A black screen is opaque.
  var isTransparent: Bool {
    pixels.allSatisfy { $0 == 0 }
  }
}
