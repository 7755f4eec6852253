import { dirname, join, resolve } from "node:path";
import { z } from "zod";
import type { TargetSpec, WebSpec } from "../../effects/targets/target.js";
import { InputError, Refusal } from "../../model/errors.js";
import { soundsSecret } from "../../model/secret.js";
import { suggestion } from "../../model/suggest.js";
import { quote } from "../../model/text.js";
import { readJsonFile } from "./json-file.js";
import type { Environment, Places } from "./places.js";
import { settingsSchema, type Settings } from "./settings.js";
import { isTrusted, TRUST_HINT } from "./trust.js";

const { browserWidth, browserHeight, browserScale } = settingsSchema.shape;

const entrySchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("sim"), apps: z.string().optional(), state: z.string().optional() }),
  z.strictObject({
    type: z.literal("web"),
    url: z.url().optional(),
    cdp: z.url().optional(),
    width: browserWidth.unwrap().optional(),
    height: browserHeight.unwrap().optional(),
    scale: browserScale.unwrap().optional(),
  }),
  z.looseObject({ type: z.enum(["iphone-mirroring", "generic-window", "macos-app"]) }),
]);

const fileSchema = z.object({
  default_target: z.string().optional(),
  targets: z.record(z.string(), entrySchema).default({}),
});

const FORMS = "sim, sim:<APP.md or folder>, web, web:<url>";

/** A target that is named but cannot be used holds the reason. */
type Listing = TargetSpec | string;

/** The targets that one run may reach: the one that it started on, those of targets.json, `sim` and `web`. */
export class TargetCatalog {
  readonly start: string;
  private readonly listings = new Map<string, Listing>();

  constructor(
    private readonly places: Places,
    private readonly env: Environment,
    private readonly settings: Settings,
    asked: string | undefined,
  ) {
    this.listings.set("sim", { type: "sim" }).set("web", this.web({}));
    const fallback = this.readFile();
    const name = asked ?? (env.REPRISE_TARGET || fallback);
    this.start = this.listings.has(name) ? name : this.addForm(name);
    const listing = this.listings.get(this.start);
    if (typeof listing === "string") throw new InputError(listing);
  }

  get names(): string[] {
    return [...this.listings.keys()].sort();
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
      if (chosen !== undefined && !this.listings.has(chosen) && !/^(sim|web):/.test(chosen)) {
        throw new InputError(
          `${path}: default_target ${quote(chosen)} is not a target.${suggestion(chosen, this.names)} Choose from ${this.names.join(", ")}.`,
        );
      }
      return chosen ?? usable.sort()[0] ?? "sim";
    }
    return "sim";
  }

  private listing(name: string, entry: z.infer<typeof entrySchema>, file: string, trusted: boolean): Listing {
    const beside = (path: string | undefined) =>
      path === undefined ? undefined : resolve(dirname(file), path);
    const about = `The target ${quote(name)} of ${file}`;
    if (entry.type !== "sim" && entry.type !== "web") {
      return `${about} is of type ${entry.type}, which this release cannot drive. Use --target with one of: ${FORMS}.`;
    }
    // One attaches to a browser with the user's logins; the other writes a file wherever it says.
    const reachesOut = entry.type === "web" ? entry.cdp && "cdp" : entry.state && "state";
    if (reachesOut && !trusted) return `${about} sets ${reachesOut}, but ${TRUST_HINT}.`;
    return entry.type === "sim"
      ? { type: "sim", apps: beside(entry.apps), state: beside(entry.state) }
      : this.web(entry);
  }

  /** Returns the target's name: the form, without the password or token that its address may carry. */
  private addForm(form: string): string {
    const [, type, rest = ""] = /^(sim|web):(.+)$/s.exec(form) ?? [];
    if (type === undefined) {
      const isPlanned = /^(iphone|desktop|window:|image:|ssh:)/.test(form);
      const lead = isPlanned
        ? `This release cannot drive the target ${quote(form)}.`
        : `Unknown target '${form}'.${suggestion(form, this.names)}`;
      const named = this.names.filter((name) => name !== "sim" && name !== "web");
      throw new InputError(`${lead} Available: ${[FORMS, ...named].join(", ")}`);
    }
    if (type === "sim") {
      this.listings.set(form, { type: "sim", apps: resolve(this.places.cwd, rest) });
      return form;
    }
    const name = form
      .replace(/\/\/[^/]*@/, "//")
      .replace(/(?<=[?&#])([^=&#]+)=[^&#]*/g, (pair, key: string) => (soundsSecret(key) ? `${key}=` : pair));
    this.listings.set(name, this.web({ url: rest }));
    return name;
  }

  private web(entry: {
    url?: string;
    cdp?: string;
    width?: number;
    height?: number;
    scale?: number;
  }): WebSpec {
    const { settings } = this;
    return {
      type: "web",
      url: entry.url,
      cdp: entry.cdp,
      browserPath: settings.browserPath,
      headless: settings.browserHeadless,
      size: { w: entry.width ?? settings.browserWidth, h: entry.height ?? settings.browserHeight },
      scale: entry.scale ?? settings.browserScale,
    };
  }
}
