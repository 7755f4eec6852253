// swift-tools-version:5.9
import PackageDescription

let package = Package(
  name: "RepriseChecks",
  platforms: [.macOS("15.0")],
  products: [.library(name: "RepriseMemory", type: .dynamic, targets: ["RepriseMemory"])],
  dependencies: [.package(path: "../../../../src/native/swift")],
  targets: [
    .target(name: "RepriseMemory", dependencies: [.product(name: "RepriseCore", package: "swift")]),
    .testTarget(name: "CoreTests", dependencies: ["RepriseMemory"]),
  ],
  swiftLanguageVersions: [.v5]
)
