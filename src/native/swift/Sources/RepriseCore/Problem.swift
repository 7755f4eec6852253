/// Why a call did not succeed, in words for the user.
public enum Problem: Error, Equatable {
  /// Nothing was touched.
  case refusal(String)
  /// Something may have been.
  case failure(String)
}

extension Error {
  /// The error as a sentence, for use inside another message.
  var sentence: String {
    switch self as? Problem {
    case .refusal(let message), .failure(let message): return message
    case nil: return "\(self)."
    }
  }
}
