// The whole C interface. Whichever library this file is built into supplies `makePlatform`.
import Foundation
import RepriseCore

let library = Library(platform: makePlatform())

@_cdecl("reprise_abi_version")
public func repriseAbiVersion() -> Int32 {
  Library.abiVersion
}

/// Returns a block for `reprise_free`: two little-endian 32-bit lengths, then that much JSON and payload.
@_cdecl("reprise_call")
public func repriseCall(
  _ request: UnsafeRawPointer?, _ requestLength: UInt32, _ payload: UnsafeRawPointer?, _ payloadLength: UInt32
) -> UnsafeMutableRawPointer {
  library.call(Data(copying: request, requestLength), payload: Data(copying: payload, payloadLength)).block()
}

@_cdecl("reprise_free")
public func repriseFree(_ block: UnsafeMutableRawPointer?) {
  block?.deallocate()
}

/// Stops the `post` with this ticket, even one that has yet to start.
@_cdecl("reprise_cancel")
public func repriseCancel(_ ticket: UInt32) {
  library.cancel(ticket)
}

/// Stops any `post` and lifts all that is held.
@_cdecl("reprise_release")
public func repriseRelease() {
  library.release()
}

extension Data {
  init(copying bytes: UnsafeRawPointer?, _ length: UInt32) {
    self = bytes.map { Data(bytes: $0, count: Int(length)) } ?? Data()
  }
}
