import XCTest

@testable import RepriseCore
@testable import RepriseMemory

final class PosterTests: MemoryTest {
  private lazy var poster = Poster(mac)
  private let place = Position(x: 1, y: 2)
  private let at = #""at":{"x":1,"y":2}"#
  private var down: String { #"{"type":"down","button":"left",\#(at)}"# }
  private var up: String { #"{"type":"up","button":"left",\#(at)}"# }

  private func wait(_ ms: Int) -> String { #"{"type":"wait","ms":\#(ms)}"# }

  private func post(_ events: String..., ticket: Int = 1) throws {
    try poster.post(
      decode(#"{"ticket":\#(ticket),"guardPid":1,"events":[\#(events.joined(separator: ","))]}"#))
  }

  private func sent() -> [Sent] {
    mac.world.use { world in
      defer { world.sent = [] }
      return world.sent
    }
  }

  private func released() -> [InputEvent] {
    _ = sent()
    poster.release()
    return sent().map(\.event)
  }

  private func fields(_ values: [UInt32: Int64]) -> EventFields {
    EventFields(integers: values.mapValues { .value($0) })
  }

  func testOvershootIsMadeUpSoAGestureKeepsItsSpeed() throws {
    mac.world.use { $0.oversleep = 2 }
    try post(down, wait(16), down, wait(16), down, wait(16), up)
    XCTAssertEqual(sent().map(\.ms), [0, 18, 34, 50])
  }

  func testALongStallDoesNotCutTheNextHoldShort() throws {
    mac.world.use { $0.oversleep = 300 }
    try post(wait(1), down, wait(50), up)
    let times = sent().map(\.ms)
    XCTAssertGreaterThanOrEqual(times[1] - times[0], 46)
  }

  func testAClickThatItselfSwitchesAppIsFinished() throws {
    mac.world.use { $0.comingSwitch = World.Switch(ms: 10, pid: 2) }
    try post(down, wait(50), up)
    XCTAssertEqual(sent().map(\.ms), [0, 50])
  }

  func testTypingStopsAtTheFirstCharacterAfterASwitch() {
    mac.world.use { $0.comingSwitch = World.Switch(ms: 6, pid: 2) }
    assertFailed("Another app") { try post(#"{"type":"text","text":"secret"}"#) }
    XCTAssertEqual(sent().map(\.event), [.text("s"), .text("e")])
  }

  func testNoTextEventIsLongerThanAKeyEventCarries() throws {
    let heavy = "e" + String(repeating: "\u{301}", count: 30)
    try post(#"{"type":"text","text":"\#(heavy)🇮🇹"}"#)
    let texts = sent().compactMap { if case .text(let text) = $0.event { text } else { nil } }
    XCTAssertEqual(texts.joined(), heavy + "🇮🇹")
    XCTAssertEqual(texts.map(\.utf16.count).max(), 4)
  }

  func testACancelThatComesFirstStopsOnlyItsOwnPost() throws {
    poster.cancel(1)
    assertRefused("cancelled") { try post(down, up) }
    XCTAssertEqual(sent().count, 0)
    try post(down, up, ticket: 2)
    XCTAssertEqual(sent().count, 2)
  }

  func testAnEventThatCannotBeSentLiftsWhatWasHeld() throws {
    try post(down)
    fail("input", times: 1)
    assertRefused("out of order") { try post(#"{"type":"key","code":0,"down":true,"held":[]}"#) }
    XCTAssertEqual(sent().last?.event, .button(.up, .left, place, clicks: nil))
    XCTAssertEqual(released(), [])
  }

  func testReleaseUndoesInReverseOrderAndOnlyOnce() throws {
    try post(
      #"{"type":"cursor","action":"take"}"#,
      #"{"type":"modifier","code":59,"down":true,"held":["control"]}"#,
      #"{"type":"modifier","code":55,"down":true,"held":["control","command"]}"#,
      #"{"type":"key","code":6,"down":true,"held":["control","command"]}"#,
      #"{"type":"key","code":6,"down":true,"held":["control","command"],"repeat":true}"#,
      down, #"{"type":"drag","button":"left","at":{"x":9,"y":9}}"#)
    XCTAssertEqual(sent().last?.flags, [.control, .command])
    XCTAssertEqual(
      released(),
      [
        .button(.up, .left, Position(x: 9, y: 9), clicks: nil),
        .key(code: 6, down: false, held: [.control, .command], repeats: false),
        .modifier(code: 55, down: false, held: [.control]),
        .modifier(code: 59, down: false, held: []),
        .cursor(taken: false),
      ])
    XCTAssertEqual(released(), [])
  }

  func testReleaseEndsAnUnfinishedSwipeOrFlick() throws {
    func scroll(_ phases: String) -> String {
      #"{"type":"scroll",\#(at),"dx":0,"dy":9,"fields":{"88":1,"96":9,\#(phases)}}"#
    }
    try post(scroll(#""99":2,"123":0"#))
    XCTAssertEqual(released(), [.scroll(place, dx: 0, dy: 0, clearFlags: false, fields([88: 1, 99: 4]))])
    try post(scroll(#""99":4"#), scroll(#""99":0,"123":1"#))
    XCTAssertEqual(released(), [.scroll(place, dx: 0, dy: 0, clearFlags: false, fields([88: 1, 123: 3]))])
    try post(scroll(#""99":1"#), scroll(#""99":4"#))
    XCTAssertEqual(released(), [])
  }

  func testReleaseEndsAnUnfinishedPinchAsItsTrackpad() throws {
    try post(
      #"{"type":"gesture",\#(at),"fields":{"45":1,"87":77,"110":8,"132":2,"115":5},"doubles":{"113":0.1}}"#,
      #"{"type":"gesture",\#(at),"fields":{"45":1,"87":77}}"#)
    XCTAssertEqual(
      released(),
      [.gesture(place, fields([45: 1, 87: 77])), .gesture(place, fields([45: 1, 87: 77, 110: 8, 132: 4]))])
  }

  func testFieldsAreSetInTheOrderOfTheirNumbers() {
    let fields = EventFields(integers: [169: .now, 110: .value(8), 115: .value(1)], doubles: [113: 0.5])
    XCTAssertEqual(fields.inOrder.map(\.value), [.integer(8), .double(0.5), .integer(1), .now])
  }
}
