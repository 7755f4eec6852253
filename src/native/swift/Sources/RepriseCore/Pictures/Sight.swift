import Foundation

public struct TextOptions: Codable {
  /// With none, Vision works out the language.
  public let languages: [String]
  public let fast, correction: Bool
}

/// A text or an object as Vision reports it: its box is in fractions of the picture, from the bottom left.
public struct Finding: Codable {
  public var text: String
  public var confidence: Double
  public var box: Box

  public init(text: String, confidence: Double, box: Box) {
    (self.text, self.confidence, self.box) = (text, confidence, box)
  }
}

/// The same in pixels, from the top left.
struct Sighting: Encodable {
  let text: String
  let confidence: Double
  let box: Box

  /// Nil if nothing of it lies in the picture.
  init?(_ finding: Finding, in bitmap: Bitmap) {
    let found = finding.box
    guard found.isReal, finding.confidence.isFinite, !finding.text.isEmpty else { return nil }
    let (left, right) = (max(found.x, 0), min(found.x + found.w, 1))
    let (top, bottom) = (max(1 - found.y - found.h, 0), min(1 - found.y, 1))
    guard left < right, top < bottom else { return nil }
    let (width, height) = (Double(bitmap.width), Double(bitmap.height))
    box = Box(x: left * width, y: top * height, w: (right - left) * width, h: (bottom - top) * height)
    (text, confidence) = (finding.text, min(max(finding.confidence, 0), 1))
  }
}

struct Detecting: Decodable {
  let model: AbsolutePath
  let leastConfidence: Double
}

extension Platform {
  func readText(_ bitmap: Bitmap, _ options: TextOptions) throws -> [Sighting] {
    // Vision misses small text in a picture under 600 pixels wide.
    let enlarged = min((599 + bitmap.width) / bitmap.width, 4, Bitmap.longestSide / bitmap.height)
    return try look(at: bitmap) { try recognizeText(in: bitmap, options, enlarged: enlarged, cpuOnly: $0) }
  }

  func detect(_ bitmap: Bitmap, _ detecting: Detecting) throws -> [Sighting] {
    let model = detecting.model.text
    guard FileManager.default.fileExists(atPath: model) else {
      throw Problem.refusal("There is no model at \(model). Give the path of a CoreML object detector.")
    }
    return try look(at: bitmap) { try detectObjects(in: bitmap, model: model, cpuOnly: $0) }
      .filter { $0.confidence >= detecting.leastConfidence }
  }

  /// The Neural Engine can fail on its first use, and on some Macs always.
  private func look(at bitmap: Bitmap, _ find: (_ cpuOnly: Bool) throws -> [Finding]) throws -> [Sighting] {
    var fault = ""
    for cpuOnly in [false, false, true] {
      do {
        return try find(cpuOnly).compactMap { Sighting($0, in: bitmap) }
      } catch let problem as Problem {
        throw problem
      } catch {
        fault = error.sentence
      }
    }
    throw Problem.refusal("Vision could not read the picture, even on the CPU: \(fault) Try again.")
  }
}
