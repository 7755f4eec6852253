import XCTest

@testable import RepriseCore
@testable import RepriseMemory

final class SubprocessTests: MemoryTest {
  private let long = 120_000.0

  func testItGivesTheStatusAndTheComplaint() throws {
    let exit = try Subprocess("/bin/sh", ["-c", "echo out; echo why >&2; exit 3"]).wait(ms: long)
    XCTAssertEqual(exit?.summary, "status 3: why")
  }

  func testItsInputStaysOpenUntilItIsEnded() throws {
    for end in [Subprocess.interrupt, Subprocess.kill] {
      let child = try Subprocess("/bin/cat", [])
      XCTAssertNil(child.wait(ms: 100))
      end(child)()
      XCTAssertNotNil(child.wait(ms: long))
    }
  }

  func testAMissingProgramIsRefused() {
    assertRefused("could not be started") { try Subprocess("/no/such/program", []) }
  }
}
