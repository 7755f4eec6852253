import XCTest

@testable import RepriseCore
@testable import RepriseMemory

final class PictureTests: MemoryTest {
  private lazy var camera = Camera(mac)
  private let options = TextOptions(languages: [], fast: false, correction: true)

  override func setUp() {
    super.setUp()
    list(7, pid: 1)
    mac.world.use { $0.frame = try? bitmap(2, 2) }
  }

  private func bitmap(_ width: Int, _ height: Int) throws -> Bitmap {
    try Bitmap(width: width, height: height, pixels: Data(repeating: 255, count: width * height * 4))
  }

  @discardableResult private func capture(_ id: UInt32? = 7) throws -> Bitmap {
    try camera.capture(CaptureSubject(window: id.map { .init(id: $0, pid: 1) }, area: area))
  }

  /// The first three words of each, which leaves out the scratch file.
  private func means() -> [String] {
    actions().map { $0.split(separator: " ").prefix(3).joined(separator: " ") }
  }

  func testATransientFaultIsTriedThreeTimesAndThenTheToolIs() throws {
    fail("screenshot", .transient, times: 2)
    try capture()
    XCTAssertEqual(means(), Array(repeating: "screenshot window 7", count: 3))
    XCTAssertEqual(mac.now(), 500)
    fail("screenshot", .transient)
    try capture()
    XCTAssertEqual(means().dropFirst(3), ["screencapture -l 7"])
  }

  func testAfterASilenceTheKitRestsForAMinute() throws {
    fail("screenshot", .silence, times: 1)
    try capture()
    try capture()
    mac.sleep(ms: 60_000)
    try capture()
    XCTAssertEqual(
      means(), ["screenshot window 7", "screencapture -l 7", "screencapture -l 7", "screenshot window 7"])
  }

  func testAnEmptyPictureIsNeverAnAnswer() throws {
    fail("screenshot", .blank)
    XCTAssertEqual(try capture().width, 2)
    fail("screencapture")
    assertRefused("The picture was empty") { try capture() }
  }

  func testAnAreaStandsInForAWindowOnlyWhileThatIsInFront() throws {
    fail("screenshot")
    fail("screencapture", times: 1)
    try capture()
    XCTAssertEqual(means().last, "screencapture -R 10,20,400,800")
    mac.world.use { $0.front = 2 }
    fail("screencapture", times: 1)
    assertRefused("not in front") { try capture() }
    assertRefused("not in front") { try capture(0) }
    XCTAssertEqual(means(), ["screenshot window 7", "screencapture -l 7"])
  }

  func testAHungToolIsKilledAndItsFileDoesNotStay() throws {
    fail("screenshot")
    try capture(nil)
    let path = try XCTUnwrap(mac.world.use { $0.actions.last?.details.last })
    XCTAssertFalse(FileManager.default.fileExists(atPath: path))
    fail("screencapture", .silence)
    assertRefused("did not finish in 10 s") { try capture(nil) }
    XCTAssertEqual(actions().last, "kill")
  }

  func testBoxesAreFlippedScaledAndKeptInsideThePicture() throws {
    let boxes = [
      Box(x: 0.25, y: 0.75, w: 0.5, h: 0.125), Box(x: -0.25, y: -0.25, w: 0.5, h: 0.5),
      Box(x: 2, y: 0, w: 1, h: 1), Box(x: .nan, y: 0, w: 1, h: 1),
    ]
    mac.world.use { $0.texts = boxes.map { Finding(text: "a", confidence: 1, box: $0) } }
    XCTAssertEqual(
      try mac.readText(bitmap(400, 800), options).map(\.box),
      [Box(x: 100, y: 100, w: 200, h: 100), Box(x: 0, y: 600, w: 100, h: 200)])
  }

  func testOnlyANarrowPictureIsEnlargedAndWithinBounds() throws {
    for (width, height) in [(600, 1), (599, 1), (212, 1), (1, 1), (1, 16_384)] {
      _ = try mac.readText(bitmap(width, height), options)
    }
    XCTAssertEqual(mac.world.use { $0.actions.map { $0.details[0] } }, ["x1", "x2", "x3", "x4", "x1"])
  }

  func testVisionIsTriedAgainThenOnTheCPUAndFailureIsNotNoText() throws {
    fail("vision", times: 2)
    XCTAssertEqual(try mac.readText(bitmap(600, 1), options).count, 0)
    XCTAssertEqual(means(), ["readText x1 any", "readText x1 any", "readText x1 cpu"])
    fail("vision")
    assertRefused("Vision could not read") { try mac.readText(bitmap(600, 1), options) }
  }
}
