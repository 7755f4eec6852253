/// A privacy permission. macOS gives it to the app that started Node, not to Node.
public enum Grant: String, CaseIterable, Codable {
  case accessibility, screenRecording, inputMonitoring

  public var missing: Problem {
    let (name, purpose) =
      switch self {
      case .accessibility: ("Accessibility", "find an app's window or send it input")
      case .screenRecording: ("Screen Recording", "see windows or their titles")
      case .inputMonitoring: ("Input Monitoring", "hear your input")
      }
    return .refusal(
      "macOS has not granted \(name), so reprise cannot \(purpose). In System Settings > Privacy & Security > "
        + "\(name), turn on the app that runs reprise (`reprise doctor` names it), then restart that app.")
  }
}

extension Platform {
  /// Without a grant macOS drops input and hides windows in silence, so each call asks first.
  func require(_ grant: Grant) throws {
    if !isGranted(grant) { throw grant.missing }
  }

  func grants() -> [String: Bool] {
    Dictionary(uniqueKeysWithValues: Grant.allCases.map { ($0.rawValue, isGranted($0)) })
  }

  func promptForMissingGrants() {
    for grant in Grant.allCases where !isGranted(grant) { prompt(for: grant) }
  }
}
