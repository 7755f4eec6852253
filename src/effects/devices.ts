import { join } from "node:path";
import { makePrivateFolder, sha256 } from "../journal/files.js";
import type { Effect } from "../model/effect.js";
import { Claims } from "./claims.js";
import { Device } from "./device.js";
import type { GatewayOptions } from "./gateway-types.js";
import type { TargetHost } from "./targets/target.js";

/** The targets that one run has opened, and its hold on those that are shared. */
export class Devices {
  private readonly byName = new Map<string, Device>();
  private readonly claims: Claims;
  private isServing = false;

  constructor(private readonly options: GatewayOptions) {
    this.claims = new Claims(options.locks, `run ${options.journal.id}`, options.turns);
  }

  get all(): Device[] {
    return [...this.byName.values()];
  }

  opened(name: string): Device | undefined {
    return this.byName.get(name);
  }

  /** Opens the target if this is its first use. Its device starts only with its first effect. */
  open(name: string): Device {
    const device = this.byName.get(name) ?? this.create(name);
    this.byName.set(name, device);
    return device;
  }

  /** Comes before each effect. Undefined for one that uses no device, and so need not wait. */
  claimFor(effect: Effect, signal: AbortSignal): Promise<void> | undefined {
    this.isServing = true;
    switch (effect.type) {
      case "observe":
      case "act":
      case "capture":
      case "desk":
      case "hierarchy":
        return this.claims.take(this.open(effect.target), signal);
      default:
        return undefined;
    }
  }

  /** A call has ended, so other processes may have its devices, unless a touch is held on them. */
  release(): void {
    this.isServing = false;
    const { all } = this;
    for (const { target } of all) void target.confine?.(undefined);
    this.claims.release(all);
  }

  private create(name: string): Device {
    const { journal, vault, policy, specOf, openTarget } = this.options;
    const spec = specOf(name);
    const natives = this.options.natives.for(spec);
    if (spec.type === "web" && spec.url !== undefined) {
      policy.checkScheme(spec.url);
      // It may carry a password or a token, which every screen's address would repeat.
      vault.address(spec.url);
    }
    const folder = join(journal.folder, "targets", sha256(name).slice(0, 8));
    makePrivateFolder(folder);
    const host: TargetHost = {
      folder,
      mask: (text) => vault.maskTyped(text),
      checkApp: (app) => policy.checkApp(app),
      refusalOfTap: () => policy.refusalOfStep("tap"),
      natives,
    };
    return new Device(spec, openTarget(spec, host), natives, () => this.noteLifted(name));
  }

  private noteLifted(target: string): void {
    if (!this.isServing) this.release();
    this.options.journal.append({ type: "lifted", target });
    this.options.journal.flush();
  }
}
