import RepriseCore

func makePlatform() -> Platform? {
  nil
}
