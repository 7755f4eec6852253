#if canImport(AppKit)
import CoreML
import Foundation
import RepriseCore
import Vision

struct DetectorKey: Hashable {
  let path: String
  let cpuOnly: Bool
}

extension MacPlatform {
  func recognizeText(in bitmap: Bitmap, _ options: TextOptions, enlarged: Int, cpuOnly: Bool) throws
    -> [Finding]
  {
    let request = VNRecognizeTextRequest()
    request.recognitionLevel = options.fast ? .fast : .accurate
    request.usesLanguageCorrection = options.correction
    // The documented default is a 32nd of the picture's height, which is taller than most labels.
    request.minimumTextHeight = 0
    request.automaticallyDetectsLanguage = options.languages.isEmpty
    if !options.languages.isEmpty { request.recognitionLanguages = options.languages }
    try perform(request, on: cgImage(of: bitmap, enlarged: enlarged), cpuOnly: cpuOnly)
    return (request.results ?? []).compactMap { line -> Finding? in
      guard let best = line.topCandidates(1).first else { return nil }
      return Finding(text: best.string, confidence: Double(best.confidence), box: Box(line.boundingBox))
    }
  }

  func detectObjects(in bitmap: Bitmap, model: String, cpuOnly: Bool) throws -> [Finding] {
    let request = VNCoreMLRequest(model: try detector(DetectorKey(path: model, cpuOnly: cpuOnly)))
    request.imageCropAndScaleOption = .scaleFill
    try perform(request, on: cgImage(of: bitmap), cpuOnly: cpuOnly)
    guard let objects = (request.results ?? []) as? [VNRecognizedObjectObservation] else {
      throw Problem.refusal("\(model) gives no boxes. Export it as an object detector, with NMS included.")
    }
    return objects.compactMap { object -> Finding? in
      guard let best = object.labels.first else { return nil }
      // The labels share a total of 1, so a label's own confidence says nothing of whether there is an object.
      let confidence = Double(object.confidence * best.confidence)
      return Finding(text: best.identifier, confidence: confidence, box: Box(object.boundingBox))
    }
  }

  private func detector(_ key: DetectorKey) throws -> VNCoreMLModel {
    if let known = detectors.use({ $0[key] }) { return known }
    let configuration = MLModelConfiguration()
    configuration.computeUnits = key.cpuOnly ? .cpuOnly : .all
    let detector = try VNCoreMLModel(
      for: MLModel(contentsOf: compiled(key.path), configuration: configuration))
    detectors.use { $0[key] = detector }
    return detector
  }

  private func compiled(_ path: String) throws -> URL {
    let url = URL(fileURLWithPath: path)
    do {
      return url.pathExtension == "mlmodelc" ? url : try MLModel.compileModel(at: url)
    } catch {
      throw Problem.refusal(
        "\(path) is not a CoreML model (\(error.localizedDescription)). Give an .mlmodel, .mlpackage or .mlmodelc."
      )
    }
  }

  private func perform(_ request: VNRequest, on image: CGImage, cpuOnly: Bool) throws {
    if cpuOnly {
      for (stage, devices) in try request.supportedComputeStageDevices {
        for device in devices {
          if case .cpu = device { request.setComputeDevice(device, for: stage) }
        }
      }
    }
    try VNImageRequestHandler(cgImage: image, options: [:]).perform([request])
  }
}
#endif
