import { fileURLToPath } from "node:url";
import { lockDevice } from "../../../effects/lock.js";
import type { NativeOptions } from "../../../effects/natives.js";
import type { InputEvent } from "../../../native/input.js";
import type { WindowRef } from "../../../native/port.js";
import { problemOf, type Check, type DoctorRequest } from "../check.js";
import { readConfiguration } from "../configuration.js";
import { checkLibrary } from "../mac.js";
import { outputOf } from "../machine.js";
import type { Errand } from "./other-hand.js";
import { tryPrimitives } from "./primitives.js";
import { openStage } from "./stage.js";

const PATIENCE_MS = 10_000;

export async function* selfTest(request: DoctorRequest): AsyncGenerator<Check> {
  const { places, grants, log } = request;
  const { checks, settings, native, natives } = readConfiguration(request);
  yield* checks.filter(({ status }) => status !== "passed");
  let unlock: (() => void) | undefined;
  try {
    if (natives.usesSwift) {
      const library = await checkLibrary(natives, log);
      yield library;
      if (library.status !== "passed") return;
    }
    const desktop = await natives.desktop();
    unlock = lockDevice(places.locks, natives.seat, "the self-test");
    log("The self-test opens a window and works in it. Leave the mouse and keyboard alone until it closes.");
    yield* tryPrimitives({
      ...{ desktop, natives, settings, grants, patienceMs: PATIENCE_MS },
      openStage: () => openStage(settings.browserPath),
      postAsAnother: (events, guard) => postAsAnother(native, events, guard),
    });
  } catch (error) {
    yield problemOf("desktop", error);
  } finally {
    unlock?.();
    await natives.close();
  }
}

async function postAsAnother(native: NativeOptions, events: InputEvent[], guard: WindowRef): Promise<void> {
  const script = fileURLToPath(new URL("other-hand.js", import.meta.url));
  const errand: Errand = { native, events, guard };
  const complaint = await outputOf(process.execPath, script, JSON.stringify(errand));
  if (complaint) throw new Error(complaint);
}
