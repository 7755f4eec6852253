import { type Device } from "./device.js";
import { untilAborted } from "./waiting.js";
import { lockDevice } from "./lock.js";
import type { Turns } from "./turns.js";

/** The shared devices that one run holds: from a call's first use of each until that call has ended. */
export class Claims {
  private readonly held = new Map<string, () => void>();

  constructor(
    private readonly locks: string,
    private readonly holder: string,
    private readonly turns?: Turns,
  ) {}

  /** Throws `Refusal` if another has the device, here or on the machine that it belongs to. */
  async take({ target: { device: name }, natives }: Device, signal: AbortSignal): Promise<void> {
    if (name === undefined) return;
    if (!this.held.has(name)) {
      const leave = this.turns && (await this.turns.take(name, this.holder, signal));
      try {
        signal.throwIfAborted();
        const unlock = lockDevice(this.locks, name, this.holder);
        this.held.set(name, () => {
          natives.unclaim?.();
          unlock();
          leave?.();
        });
      } catch (error) {
        leave?.();
        throw error;
      }
    }
    if (natives.claim) await untilAborted(natives.claim(this.holder), signal);
  }

  /** A device stays held while a touch is down on it. */
  release(devices: Device[]): void {
    for (const [name, release] of this.held) {
      if (devices.some(({ target, finger }) => target.device === name && finger.isDown)) continue;
      release();
      this.held.delete(name);
    }
  }
}
