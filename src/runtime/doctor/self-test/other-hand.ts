// A process of its own that posts one list of events, so that the self-test has something to hear.
import { Natives, type NativeOptions } from "../../../effects/natives.js";
import { messageOf } from "../../../model/errors.js";
import type { InputEvent } from "../../../native/input.js";
import type { WindowRef } from "../../../native/port.js";

export interface Errand {
  native: NativeOptions;
  events: InputEvent[];
  guard: WindowRef;
}

const { native, events, guard } = JSON.parse(process.argv[2] ?? "") as Errand;
const natives = new Natives(native);
try {
  await (await natives.desktop()).post(events, guard, new AbortController().signal);
} catch (error) {
  process.stdout.write(messageOf(error));
} finally {
  await natives.close();
}
