import { dirname, join, resolve } from "node:path";
import { z } from "zod";
import type { CustomSpec, IphoneSpec, TargetSpec, WebSpec } from "../../effects/targets/target.js";
import { InputError, Refusal } from "../../model/errors.js";
import { withoutSecrets } from "../../model/secret.js";
import { suggestion } from "../../model/suggest.js";
import { quote } from "../../model/text.js";
import { readJsonFile } from "./json-file.js";
import { timingOf } from "./native.js";
import type { Environment, Places } from "./places.js";
import { aliasSchema, routeTo } from "./remote.js";
import { settingsSchema, type Settings } from "./settings-schema.js";
import { isTrusted, TRUST_HINT } from "./trust.js";

const { browserEngine, browserWidth, browserHeight, browserScale } = settingsSchema.shape;

const ssh = aliasSchema.optional();

const entrySchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("sim"), apps: z.string().optional(), state: z.string().optional() }),
  z.strictObject({
    type: z.literal("web"),
    url: z.url().optional(),
    cdp: z.url().optional(),
    engine: browserEngine.unwrap().optional(),
    width: browserWidth.unwrap().optional(),
    height: browserHeight.unwrap().optional(),
    scale: browserScale.unwrap().optional(),
  }),
  z.looseObject({ type: z.enum(["iphone", "iphone-mirroring"]), bundle_id: z.string().optional(), ssh }),
  z
    .looseObject({
      type: z.enum(["window", "generic-window", "macos-app"]),
      bundle_id: z.string().min(1).optional(),
      process_name: z.string().min(1).optional(),
      window_title_contains: z.string().min(1).optional(),
      ssh,
    })
    .refine(
      (entry) => entry.bundle_id ?? entry.process_name ?? entry.window_title_contains,
      "give bundle_id, process_name or window_title_contains",
    ),
  z.strictObject({ type: z.literal("desktop"), ssh }),
  z.strictObject({ type: z.literal("image"), path: z.string() }),
]);

const fileSchema = z.object({
  default_target: z.string().optional(),
  targets: z.record(z.string(), entrySchema).default({}),
});

const TARGET_FORMS =
  "iphone, sim, sim:<APP.md or folder>, web, web:<url>, desktop, window:<title or app>, image:<file>, ssh:<alias>[/iphone or /window:<title or app>]";
const FORM = /^(?:(iphone|desktop)|(sim|web|window|image|ssh):(.+))$/s;
const REMOTE_FORM = /^([^/]*)(?:\/(?:(iphone|desktop)|window:(.+)))?$/s;

/** A target that is named but cannot be used holds the reason. */
type Listing = TargetSpec | string;

/** The targets that one run may reach: the one that it started on, those of targets.json, `sim` and `web`. */
export class TargetCatalog {
  readonly start: string;
  private untrustedDefault?: string;
  private readonly listings = new Map<string, Listing>();

  constructor(
    private readonly places: Places,
    private readonly env: Environment,
    private readonly settings: Settings,
    asked: string | undefined,
    custom: Iterable<readonly [string, CustomSpec]> = [],
  ) {
    this.listings.set("sim", { type: "sim" }).set("web", this.web({}));
    const fallback = this.readFile();
    for (const [name, spec] of custom) this.listings.set(name, spec);
    if (this.untrustedDefault && asked === undefined && !env.REPRISE_TARGET)
      throw new InputError(this.untrustedDefault);
    const name = asked ?? (env.REPRISE_TARGET || fallback);
    this.start = this.admit(name);
    const listing = this.listings.get(this.start);
    if (typeof listing === "string") throw new InputError(listing);
  }

  /** Lets the run reach a target that a person has named. Returns its name. */
  admit(nameOrForm: string): string {
    return this.listings.has(nameOrForm) ? nameOrForm : this.addForm(nameOrForm);
  }

  get names(): string[] {
    return [...this.listings.keys()].sort();
  }

  /** The starting target if that is a phone, real or simulated; else the first real one that is named. */
  phoneName(): string {
    const typeOf = (name: string) => (this.listings.get(name) as Partial<TargetSpec>).type;
    const name = /^(sim|iphone)$/.test(typeOf(this.start) ?? "")
      ? this.start
      : this.names.find((other) => typeOf(other) === "iphone");
    if (name === undefined)
      throw new Refusal("This run has no phone. Use --target iphone or sim, or name one in targets.json.");
    return name;
  }

  specOf(name: string): TargetSpec {
    const listing =
      this.listings.get(name) ?? `Unknown target '${name}'. Available: ${this.names.join(", ")}`;
    if (typeof listing === "string") throw new Refusal(listing);
    return listing;
  }

  /** Returns the default target. */
  private readFile(): string {
    for (const { path: folder, project } of this.places.folders) {
      const path = join(folder, "targets.json");
      const file = readJsonFile(path, fileSchema);
      if (!file) continue;
      const trusted = !project || isTrusted(this.places, this.env);
      for (const [name, entry] of Object.entries(file.targets))
        this.listings.set(name, this.listing(name, entry, path, trusted));
      const { default_target: chosen } = file;
      const usable = Object.keys(file.targets).filter((name) => typeof this.listings.get(name) !== "string");
      if (chosen !== undefined && !this.listings.has(chosen) && !FORM.test(chosen)) {
        throw new InputError(
          `${path}: default_target ${quote(chosen)} is not a target.${suggestion(chosen, this.names)} Choose from ${this.names.join(", ")}.`,
        );
      }
      if (chosen?.startsWith("ssh:") && !trusted && !this.listings.has(chosen)) {
        this.untrustedDefault = `${path} sets default_target to ${quote(chosen)}, but ${TRUST_HINT}.`;
      }
      return chosen ?? usable.sort()[0] ?? this.systemDefault();
    }
    return this.systemDefault();
  }

  private systemDefault(): string {
    const alias = this.env.CU_SSH?.trim();
    if (alias) return alias === "local" ? "desktop" : `ssh:${alias}`;
    if (process.platform === "darwin") return "iphone";
    return process.platform === "win32" || this.env.DISPLAY ? "desktop" : "sim";
  }

  private listing(name: string, entry: z.infer<typeof entrySchema>, file: string, trusted: boolean): Listing {
    const beside = (path: string | undefined) =>
      path === undefined ? undefined : resolve(dirname(file), path);
    const untrusted = (key: string) => `The target ${quote(name)} of ${file} sets ${key}, but ${TRUST_HINT}.`;
    const timing = timingOf(this.settings);
    const alias =
      entry.type === "web" || entry.type === "sim" || entry.type === "image" ? undefined : entry.ssh;
    // It would log in with the user's keys, and send what is typed there.
    if (alias !== undefined && !trusted) return untrusted("ssh");
    const far = alias === undefined ? {} : { ssh: routeTo(alias, this.settings, this.places, this.env) };
    switch (entry.type) {
      case "web":
        // That browser has the user's logins.
        return entry.cdp && !trusted ? untrusted("cdp") : this.web(entry);
      case "sim":
        // The state is written wherever it says.
        if (entry.state && !trusted) return untrusted("state");
        return { type: "sim", apps: beside(entry.apps), state: beside(entry.state) };
      case "image":
        return { type: "image", path: resolve(dirname(file), entry.path) };
      case "desktop":
        return { type: "desktop", viewWidth: this.settings.viewWidth, timing, ...far };
      case "iphone":
      case "iphone-mirroring":
        return { ...this.iphone(entry.bundle_id), ...far };
      default:
        return {
          type: "window",
          appId: entry.bundle_id,
          app: entry.bundle_id ? undefined : entry.process_name,
          title: entry.window_title_contains,
          timing,
          ...far,
        };
    }
  }

  private iphone(appId = this.settings.mirroringBundleID): IphoneSpec {
    return { type: "iphone", appId, layout: this.settings.keyboardLayout, timing: timingOf(this.settings) };
  }

  /** Returns the target's name: the form, without the password or token that its address may carry. */
  private addForm(form: string): string {
    const [, bare, type = bare, rest = ""] = FORM.exec(form) ?? [];
    if (type === undefined) {
      const lead = `Unknown target '${form}'.${suggestion(form, [...this.names, "iphone", "desktop"])}`;
      const named = this.names.filter((name) => name !== "sim" && name !== "web");
      throw new InputError(`${lead} Available: ${[TARGET_FORMS, ...named].join(", ")}`);
    }
    const [path, timing] = [resolve(this.places.cwd, rest), timingOf(this.settings)];
    const specs: Record<string, TargetSpec> = {
      iphone: this.iphone(),
      desktop: { type: "desktop", viewWidth: this.settings.viewWidth, timing },
      window: { type: "window", name: rest, timing },
      image: { type: "image", path },
      sim: { type: "sim", apps: path },
    };
    const spec = type === "ssh" ? this.remote(rest) : specs[type];
    if (spec) {
      this.listings.set(form, spec);
      return form;
    }
    const name = withoutSecrets(form);
    this.listings.set(name, this.web({ url: rest }));
    return name;
  }

  private remote(written: string): TargetSpec {
    const [, alias, bare, name] = REMOTE_FORM.exec(written) ?? [];
    const fault =
      alias === undefined
        ? "after the alias may come /iphone or /window:<title or app>"
        : aliasSchema.safeParse(alias).error?.issues[0]?.message;
    if (alias === undefined || fault)
      throw new InputError(`The target ${quote(`ssh:${written}`)} cannot be used: ${fault}.`);
    const [ssh, timing] = [routeTo(alias, this.settings, this.places, this.env), timingOf(this.settings)];
    if (bare === "iphone") return { ...this.iphone(), ssh };
    return name === undefined
      ? { type: "desktop", viewWidth: this.settings.viewWidth, timing, ssh }
      : { type: "window", name, timing, ssh };
  }

  private web(entry: {
    url?: string;
    cdp?: string;
    engine?: WebSpec["engine"];
    width?: number;
    height?: number;
    scale?: number;
  }): WebSpec {
    const { settings } = this;
    const engine = entry.engine ?? (entry.cdp ? "chromium" : settings.browserEngine);
    return {
      type: "web",
      url: entry.url,
      cdp: entry.cdp,
      engine,
      browserPath: { chromium: settings.browserPath, firefox: settings.firefoxPath, webkit: undefined }[
        engine
      ],
      headless: settings.browserHeadless,
      size: { w: entry.width ?? settings.browserWidth, h: entry.height ?? settings.browserHeight },
      scale: entry.scale ?? settings.browserScale,
    };
  }
}
