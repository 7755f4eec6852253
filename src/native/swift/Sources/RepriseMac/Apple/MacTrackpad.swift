#if canImport(AppKit)
import Foundation
import IOKit
import RepriseCore

private let digitizerPage = 0x0D

extension MacPlatform {
  /// Looked up each time, since an external trackpad comes and goes. The built-in one is preferred.
  func trackpad() -> UInt64? {
    var services: io_iterator_t = 0
    let matching = IOServiceMatching("AppleMultitouchDevice")
    guard IOServiceGetMatchingServices(kIOMainPortDefault, matching, &services) == KERN_SUCCESS else {
      return nil
    }
    defer { _ = IOObjectRelease(services) }
    var external: UInt64?
    while case let service = IOIteratorNext(services), service != 0 {
      defer { _ = IOObjectRelease(service) }
      var id: UInt64 = 0
      guard isDigitizer(service), IORegistryEntryGetRegistryEntryID(service, &id) == KERN_SUCCESS else {
        continue
      }
      if property("MT Built-In", of: service) as? Bool == true { return id }
      external = external ?? id
    }
    return external
  }
}

private func isDigitizer(_ service: io_object_t) -> Bool {
  let pairs = property("DeviceUsagePairs", of: service) as? [[String: Any]] ?? []
  return property("PrimaryUsagePage", of: service) as? Int == digitizerPage
    || pairs.contains { $0["DeviceUsagePage"] as? Int == digitizerPage }
}

private func property(_ name: String, of service: io_object_t) -> AnyObject? {
  IORegistryEntryCreateCFProperty(service, name as CFString, kCFAllocatorDefault, 0)?.takeRetainedValue()
}
#endif
