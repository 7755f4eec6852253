#if canImport(AppKit)
import CoreGraphics
import Foundation
import ImageIO
import RepriseCore
import ScreenCaptureKit

extension MacPlatform {
  func screenshot(window id: UInt32) throws -> Bitmap {
    guard let window = try shareableContent().windows.first(where: { $0.windowID == id }) else {
      throw Problem.refusal("ScreenCaptureKit does not list the window.")
    }
    let filter = SCContentFilter(desktopIndependentWindow: window)
    return try picture(filter, size: filter.contentRect.size, SCStreamConfiguration())
  }

  func screenshot(area: Box) throws -> Bitmap {
    guard let display = try shareableContent().displays.first(where: { Box($0.frame).contains(area) }) else {
      throw Problem.refusal("The area does not lie within one display.")
    }
    let frame = Box(display.frame)
    let configuration = SCStreamConfiguration()
    configuration.sourceRect = CGRect(x: area.x - frame.x, y: area.y - frame.y, width: area.w, height: area.h)
    let filter = SCContentFilter(display: display, excludingWindows: [])
    return try picture(filter, size: configuration.sourceRect.size, configuration)
  }

  func loadPicture(path: String) throws -> Bitmap {
    let data = try Data(contentsOf: URL(fileURLWithPath: path))
    guard let source = CGImageSourceCreateWithData(data as CFData, nil),
      let image = CGImageSourceCreateImageAtIndex(source, 0, nil)
    else { throw Problem.refusal("screencapture wrote no picture.") }
    return try bitmap(of: image)
  }
}

private func shareableContent() throws -> SCShareableContent {
  let answer = Handover<(SCShareableContent?, Error?)>()
  SCShareableContent.getExcludingDesktopWindows(false, onScreenWindowsOnly: false) { content, error in
    answer.give((content, error))
  }
  return try result(of: answer)
}

private func picture(_ filter: SCContentFilter, size: CGSize, _ configuration: SCStreamConfiguration) throws
  -> Bitmap
{
  let scale = Double(filter.pointPixelScale)
  guard let width = Int(exactly: (Double(size.width) * scale).rounded()), width > 0,
    let height = Int(exactly: (Double(size.height) * scale).rounded()), height > 0
  else { throw Problem.refusal("ScreenCaptureKit gives it no size.") }
  configuration.width = width
  configuration.height = height
  configuration.showsCursor = false
  configuration.ignoreShadowsSingleWindow = true
  let answer = Handover<(CGImage?, Error?)>()
  SCScreenshotManager.captureImage(contentFilter: filter, configuration: configuration) { image, error in
    answer.give((image, error))
  }
  return try bitmap(of: result(of: answer))
}

private func result<Value>(of answer: Handover<(Value?, Error?)>) throws -> Value {
  guard let (value, error) = answer.take(seconds: 10) else { throw CaptureFault.noAnswer }
  if let value { return value }
  guard let error else { throw CaptureFault.transient }
  // The numbers of SCStreamError's internalError and userDeclined.
  switch (error as NSError).code {
  case -3811: throw CaptureFault.transient
  case -3801: throw Grant.screenRecording.missing
  default: throw Problem.refusal("ScreenCaptureKit failed: \(error.localizedDescription)")
  }
}
#endif
