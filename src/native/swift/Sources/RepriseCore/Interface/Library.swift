import Foundation

/// What stands behind the C functions.
public final class Library: @unchecked Sendable {
  /// Goes up with any change to the C functions, a request or a reply.
  public static let abiVersion: Int32 = 1

  private let desktop: Desktop?

  /// With no platform, every call is refused.
  public init(platform: Platform?) {
    desktop = platform.map(Desktop.init)
  }

  public func call(_ request: Data, payload: Data = Data()) -> Reply {
    if Thread.isMainThread { return answer(request, payload) }
    // koffi gives an asynchronous call a small stack, which Vision or a deep tree would overrun.
    let reply = Handover<Reply>()
    let thread = Thread { reply.give(self.answer(request, payload)) }
    thread.stackSize = 8 << 20
    thread.qualityOfService = .userInteractive
    thread.start()
    return reply.take() ?? Reply(.failure("The macOS library gave no answer. Try again."))
  }

  public func cancel(_ ticket: UInt32) {
    desktop?.poster.cancel(ticket)
  }

  public func release() {
    pooled { desktop?.poster.release() }
  }

  private func answer(_ request: Data, _ payload: Data) -> Reply {
    guard let desktop else {
      return Reply(.refusal("This library works only on macOS. On this system, choose another target."))
    }
    return pooled {
      do {
        return try desktop.answer(Request(request, payload: payload))
      } catch {
        return Reply(error as? Problem ?? .failure("macOS reported an error: \(error.sentence) Try again."))
      }
    }
  }

  /// Node has no autorelease pool, so Apple's temporary objects would otherwise never be freed.
  private func pooled<Result>(_ body: () -> Result) -> Result {
    #if canImport(ObjectiveC)
    return autoreleasepool(invoking: body)
    #else
    return body()
    #endif
  }
}
