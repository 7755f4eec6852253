// swift-tools-version:5.9
import PackageDescription

let package = Package(
  name: "Reprise",
  platforms: [.macOS("15.0")],
  products: [
    .library(name: "RepriseMac", type: .dynamic, targets: ["RepriseMac"]),
    .library(name: "RepriseCore", targets: ["RepriseCore"]),
  ],
  targets: [
    .target(name: "RepriseCore"),
    .target(name: "RepriseMac", dependencies: ["RepriseCore"]),
  ],
  swiftLanguageVersions: [.v5]
)
