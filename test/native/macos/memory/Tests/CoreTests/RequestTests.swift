import XCTest

@testable import RepriseCore
@testable import RepriseMemory

final class RequestTests: MemoryTest {
  private func refusal(_ json: Data, payload: Data = Data()) throws -> String {
    let reply = Library(platform: mac).call(json, payload: payload)
    return try XCTUnwrap(JSONDecoder().decode([String: String].self, from: reply.json)["refusal"])
  }

  func testEachFaultIsNamed() throws {
    func post(_ event: String) -> String { #"{"op":"post","ticket":1,"events":[\#(event)]}"# }
    let cases = [
      "": "not JSON",
      "[]": "the request has the wrong type",
      "{}": "op is missing",
      #"{"op":"dance"}"#: "op names no call",
      #"{"op":"tree","pid":"1"}"#: "pid has the wrong type",
      #"{"op":"tree","pid":1e30}"#: "does not fit",
      #"{"op":"app","appId":"\ud83d"}"#: "not well-formed Unicode",
      #"{"\q":1}"#: "not well-formed Unicode",
      "{\"a\nb\":1}": "not well-formed Unicode",
      String(repeating: "[", count: 100_000): "nested too deeply",
      #"{"op":"film","window":{"id":1,"pid":1},"path":"-x"}"#: "path must be an absolute path",
      #"{"op":"film","window":{"id":1,"pid":1},"path":"/a\u0000"}"#: "path must be an absolute path",
      #"{"op":"readText","width":9007199254740991,"height":9007199254740991}"#: "sides must be",
      #"{"op":"readText","width":2,"height":2}"#: "needs 16 bytes, not 0",
      post(#"{"type":"jump"}"#): "events[0].type is not an allowed value",
      post(#"{"type":"wait","ms":-1}"#): "events[0].ms must be from",
      post(#"{"type":"warp","at":{"x":1e300,"y":0}}"#): "events[0].at.x must be from",
      post(#"{"type":"key","code":128,"down":true,"held":[]}"#): "events[0].code must be from",
      post(#"{"type":"scroll","at":{"x":0,"y":0},"dx":3e9,"dy":0}"#): "events[0].dx must be from",
      post(#"{"type":"move","at":{"x":0,"y":0},"fields":{"256":1}}"#): "from 0 to 255",
      post(#"{"type":"move","at":{"x":0,"y":0},"fields":{"87":1e19}}"#): "not an allowed value",
    ]
    for (json, words) in cases {
      let message = try refusal(Data(json.utf8))
      XCTAssert(message.contains(words), "\(json.prefix(80)): \(message)")
    }
    XCTAssert(try refusal(Data([0x7B, 0x22, 0xFF, 0x22, 0x3A, 0x31, 0x7D])).contains("not UTF-8"))
  }

  func testBracketsAndEscapesInsideATextAreOnlyText() throws {
    let text = String(repeating: "[{", count: 100)
    let decoded: [String] = try decode(#"["\#(text)\"\\\ud83d\ude00"]"#)
    XCTAssertEqual(decoded, [text + "\"\\😀"])
  }

  func testAMessageNeverRepeatsAValue() throws {
    let json = #"{"op":"post","ticket":1,"events":[{"type":"hunter2"}]}"#
    XCTAssertFalse(try refusal(Data(json.utf8)).contains("hunter2"))
  }

  func testABlockHoldsBothLengthsThenBothParts() throws {
    let block = try Reply(value: 7, payload: Data([1, 2, 3])).block()
    defer { block.deallocate() }
    XCTAssertEqual(
      Data(bytes: block, count: 22), Data([11, 0, 0, 0, 3, 0, 0, 0] + #"{"value":7}"#.utf8 + [1, 2, 3]))
  }

  func testLayoutsAreRefusedOffTheMainThread() {
    let library = Library(platform: mac)
    let reply = Handover<Reply>()
    Thread { reply.give(library.call(Data(#"{"op":"keyboardLayout","swapIsoKeys":false}"#.utf8))) }.start()
    XCTAssert(
      String(decoding: reply.take()?.json ?? Data(), as: UTF8.self).contains("only on the main thread"))
  }
}
