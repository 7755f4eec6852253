import { mergeConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";
import { onDist } from "./scripts/on-dist.js";

/** These take longest. Started last, one of them would run on alone. */
const LONG = /test\/(faults|e2e|playback|judges|record|native\/win32)\/|explore\/(real-apps|corpus)/;

const RAN_OUT_OF_TIME = /Gave up waiting|timed out|(has|did|does) not answer|After [\d.]+ s: /;

class LongFirst extends BaseSequencer {
  async sort(files) {
    const isLong = ({ moduleId }) => LONG.test(moduleId);
    return (await super.sort(files)).toSorted((one, other) => isLong(other) - isLong(one));
  }
}

export default mergeConfig(onDist, {
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["**/*.swift.test.ts"],
    globalSetup: ["scripts/prepare-tests.js"],
    // These limits only end a hung test. Speed is measured in bench/.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // One more than CI has cores, since tests spend much of their time waiting.
    maxWorkers: 3,
    // In CI a test that ran out of time on full cores gets one more try. A wrong result never does.
    retry: process.env.CI ? { count: 1, condition: RAN_OUT_OF_TIME } : 0,
    sequence: { sequencer: LongFirst },
  },
});
