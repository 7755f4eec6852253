/// Things that outlast a call. The caller holds a number for each, never a pointer that could dangle.
final class Handles<Value> {
  private let state = Locked((last: 0, values: [Int: Value]()))

  func add(_ value: Value) -> Int {
    state.use { state in
      state.last += 1
      state.values[state.last] = value
      return state.last
    }
  }

  subscript(id: Int) -> Value? {
    state.use { $0.values[id] }
  }

  func remove(_ id: Int) -> Value? {
    state.use { $0.values.removeValue(forKey: id) }
  }
}
