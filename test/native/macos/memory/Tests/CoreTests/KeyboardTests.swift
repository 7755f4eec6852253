import XCTest

@testable import RepriseCore
@testable import RepriseMemory

final class KeyboardTests: MemoryTest {
  private func ways(_ name: String, swap: Bool = false) throws -> [String: [Stroke]] {
    try XCTUnwrap(mac.strokes(LayoutQuery(name: name, swapIsoKeys: swap)))
  }

  private func key(_ code: UInt16, _ modifiers: Modifier...) -> Stroke {
    Stroke(code: code, modifiers: modifiers)
  }

  func testEveryWayTypesItsCharacterAndNoPrintableASCIIIsMissing() throws {
    for (id, layout) in memoryLayouts {
      for (text, strokes) in try ways(id) where text != "\n" {
        XCTAssertEqual(layout.text(after: strokes), text)
      }
    }
    let us = try ways("US")
    XCTAssertEqual((32...126).map { String(Unicode.Scalar(UInt8($0))) }.filter { us[$0] == nil }, [])
    XCTAssertEqual(us["\n"], [key(0x24)])
    XCTAssertNil(us["\r"])
  }

  func testDeadKeysComposeAndStandAloneWithASpace() throws {
    let us = try ways("US")
    XCTAssertEqual(us["ñ"], [key(0x2D, .option), key(0x2D)])
    XCTAssertEqual(us["´"], [key(0x0E, .option), key(0x31)])
    XCTAssertEqual(us.keys.filter { $0.count != 1 }, [])
  }

  func testAKeyOfItsOwnBeatsADeadKey() throws {
    XCTAssertEqual(try ways("Italian")["è"], [key(0x21)])
    XCTAssertEqual(try ways("US")["`"], [key(0x32)])
  }

  func testTheISOSwapChangesOnlyItsTwoKeys() throws {
    let (plain, swapped) = (try ways("Italian"), try ways("Italian", swap: true))
    XCTAssertEqual(Set(plain.keys.filter { plain[$0] != swapped[$0] }), ["<", ">", "\\", "|"])
    XCTAssertEqual(swapped["|"], [key(0x32, .shift)])
  }

  func testListeningStampsInputAndCountsWhatItCannotKeep() throws {
    let listeners = Listeners(mac)
    let input = Heard(key: key(0), text: "a")
    mac.sleep(ms: 500)
    let id = try listeners.start()
    mac.sleep(ms: 30)
    mac.hear(Array(repeating: input, count: 10_005))
    let batch = listeners.drain(id)
    XCTAssertEqual([batch.heard.count, batch.lost], [10_000, 5])
    XCTAssertEqual(batch.heard.first?.ms, 30)
    mac.hear([input])
    XCTAssertEqual(listeners.end(id).heard.count, 1)
    XCTAssertEqual(listeners.end(id).heard.count, 0)
  }
}
