import Foundation

/// A value that several threads use, one at a time.
public final class Locked<Value>: @unchecked Sendable {
  private let lock = NSLock()
  private var value: Value

  public init(_ value: Value) {
    self.value = value
  }

  public func use<Result>(_ body: (inout Value) throws -> Result) rethrows -> Result {
    lock.lock()
    defer { lock.unlock() }
    return try body(&value)
  }
}

/// Carries one result from another thread to a caller that waits for it.
public final class Handover<Value>: @unchecked Sendable {
  private let given = DispatchSemaphore(value: 0)
  private let value = Locked<Value?>(nil)

  public init() {}

  public func give(_ result: Value) {
    value.use { $0 = result }
    given.signal()
  }

  /// Nil if nothing came in time.
  public func take(seconds: Double? = nil) -> Value? {
    _ = given.wait(timeout: seconds.map { .now() + $0 } ?? .distantFuture)
    return value.use { $0 }
  }
}
