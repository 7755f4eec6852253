// The one function that this library has and the shipped one lacks. support.ts wraps it.
import Foundation
import RepriseCore

private let memory = MemoryPlatform()

func makePlatform() -> Platform? {
  memory
}

@_cdecl("reprise_control")
public func repriseControl(
  _ request: UnsafeRawPointer?, _ requestLength: UInt32, _ payload: UnsafeRawPointer?, _ payloadLength: UInt32
) -> UnsafeMutableRawPointer {
  do {
    let payload = Data(copying: payload, payloadLength)
    return try control(Request(Data(copying: request, requestLength), payload: payload)).block()
  } catch {
    return Reply(.failure("\(error)")).block()
  }
}

private func control(_ request: Request) throws -> Reply {
  switch try request.op() {
  case "reset":
    library.release()
    // The library outlives a test, so time moves on past whatever it remembers.
    memory.world.use { $0 = World(clipboardChanges: $0.clipboardChanges + 1, now: $0.now + 1_000_000) }
    return try Reply(value: memory.now())
  case "set": try request.arguments(Changes.self).apply()
  case "frame":
    let frame = try Bitmap(request)
    memory.world.use { $0.frame = frame }
  case "events": return try Reply(value: take(\.sent))
  case "actions": return try Reply(value: take(\.actions))
  case "taps": return try Reply(value: memory.world.use { $0.taps.count })
  case "clipboard":
    let items = memory.clipboardItems().map {
      $0.map { [$0.type, String(decoding: $0.data, as: UTF8.self)] }
    }
    return try Reply(value: items)
  case let op: throw Problem.refusal("No control is called \(op).")
  }
  return try .done()
}

private func take<Entry>(_ log: WritableKeyPath<World, [Entry]>) -> [Entry] {
  memory.world.use { world in
    defer { world[keyPath: log] = [] }
    return world[keyPath: log]
  }
}

private struct Changes: Decodable {
  var displays: [Box]?
  var windows: [World.Window]?
  var apps: [World.Process]?
  var front: Int32?
  var comingSwitch: World.Switch?
  var permissions: [String: Bool]?
  var trackpad: UInt64?
  var layout: String?
  var pointer: Position?
  var texts, objects: [Finding]?
  var faults: [String: World.Fault]?
  var realTime: Bool?
  /// Items, each a list of a type and a text.
  var copied: [[[String]]]?
  var heard: [Heard]?

  func apply() throws {
    memory.world.use { world in
      world.displays = displays ?? world.displays
      world.windows = windows ?? world.windows
      world.apps = apps ?? world.apps
      world.comingSwitch = comingSwitch ?? world.comingSwitch
      world.grants.merge(permissions ?? [:]) { $1 }
      world.trackpad = trackpad ?? world.trackpad
      world.layout = layout ?? world.layout
      world.pointer = pointer ?? world.pointer
      world.texts = texts ?? world.texts
      world.objects = objects ?? world.objects
      world.faults.merge(faults ?? [:]) { $1 }
      world.realTime = realTime ?? world.realTime
      if let front { world.activate(front) }
    }
    if let copied { _ = try memory.setClipboard(copied.map { $0.map { ($0[0], Data($0[1].utf8)) } }) }
    if let heard { memory.hear(heard) }
  }
}
