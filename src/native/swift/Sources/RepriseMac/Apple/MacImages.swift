#if canImport(AppKit)
import CoreGraphics
import Foundation
import RepriseCore

private let noImage = Problem.refusal("macOS could not make room for the picture. Try a smaller area.")

/// Drawing it converts whatever layout and colours the image has.
func bitmap(of image: CGImage) throws -> Bitmap {
  var pixels = Data(count: try Bitmap.byteCount(width: image.width, height: image.height))
  try pixels.withUnsafeMutableBytes { (bytes: UnsafeMutableRawBufferPointer) throws -> Void in
    _ = try draw(image, width: image.width, height: image.height, into: bytes.baseAddress)
  }
  return try Bitmap(width: image.width, height: image.height, pixels: pixels)
}

func cgImage(of bitmap: Bitmap, enlarged: Int = 1) throws -> CGImage {
  guard let space = CGColorSpace(name: CGColorSpace.sRGB),
    let provider = CGDataProvider(data: bitmap.pixels as CFData),
    let image = CGImage(
      width: bitmap.width, height: bitmap.height, bitsPerComponent: 8, bitsPerPixel: 32,
      bytesPerRow: bitmap.width * 4, space: space,
      bitmapInfo: CGBitmapInfo(rawValue: CGImageAlphaInfo.noneSkipLast.rawValue), provider: provider,
      decode: nil, shouldInterpolate: true, intent: .defaultIntent)
  else { throw noImage }
  if enlarged == 1 { return image }
  let context = try draw(image, width: bitmap.width * enlarged, height: bitmap.height * enlarged, into: nil)
  guard let larger = context.makeImage() else { throw noImage }
  return larger
}

private func draw(_ image: CGImage, width: Int, height: Int, into memory: UnsafeMutableRawPointer?) throws
  -> CGContext
{
  guard let space = CGColorSpace(name: CGColorSpace.sRGB),
    let context = CGContext(
      data: memory, width: width, height: height, bitsPerComponent: 8, bytesPerRow: width * 4, space: space,
      bitmapInfo: CGImageAlphaInfo.premultipliedLast.rawValue)
  else { throw noImage }
  context.interpolationQuality = .high
  context.draw(image, in: CGRect(x: 0, y: 0, width: width, height: height))
  return context
}
#endif
