import { mergeConfig } from "vitest/config";
import { onDist } from "./scripts/on-dist.js";

// The tests that need Swift. scripts/test-swift.js runs them where it is.
export default mergeConfig(onDist, {
  test: {
    include: ["test/**/*.swift.test.ts"],
    globalSetup: ["test/native/macos/build-memory.ts"],
    // macOS gives keyboard layouts only to a process's main thread.
    pool: "forks",
    // These limits only end a hung test. Some of these tests compile.
    testTimeout: 600_000,
    hookTimeout: 600_000,
    maxWorkers: 3,
  },
});
