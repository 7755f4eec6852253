import RepriseCore

func makePlatform() -> Platform? {
  #if canImport(AppKit)
  return MacPlatform()
  #else
  return nil
  #endif
}
