import { z } from "zod";

const id = z.string();
const seconds = z.number();
const texts = z.record(z.string(), z.string());

/** A regular expression as Rust writes it, with flags of `imsxU`. */
export const logPatternSchema = z.object({ pattern: z.string(), flags: z.string().optional() });

export const httpMethodSchema = z.enum(["GET", "POST", "PUT", "DELETE", "HEAD", "PATCH", "OPTIONS"]);
export const surfaceSchema = z.enum(["web", "ios", "macos"]);

/** What may go wrong on a page without failing its scenario. */
export const allowanceSchema = z.object({
  pageErrors: z.array(z.string()).describe("Parts of their messages"),
  responses: z.array(
    z.object({
      status: z.int().optional().describe("0 for a request that got no answer"),
      url: z.string().optional().describe("A part of it"),
    }),
  ),
  consoleErrors: z.union([z.literal("all"), z.array(z.string())]),
});

/** The fields of each step that only a scenario has. Its paths are absolute once it is loaded. */
export const choreShapes = {
  spawn: {
    id,
    command: z.string().optional().describe("Absent: the sample's"),
    fromSample: z.boolean().optional(),
    cwd: z.string().optional(),
    env: texts.optional(),
    timeoutSeconds: seconds.optional().describe("How long it may live"),
    expectExit: z.int().optional(),
    stdout: z
      .union([z.boolean(), z.object({ variable: z.string() }), z.object({ file: z.string() })])
      .optional()
      .describe("Where its output is kept besides the log; false leaves it out of the log"),
    waits: z.boolean().optional().describe("The step lasts until it has ended"),
    port: z.int().optional().describe("The port that it is to open, which must be free"),
  },
  wait_port: { port: z.int(), timeoutSeconds: seconds, expect: z.enum(["open", "closed"]) },
  kill: { id, graceSeconds: seconds, cleanup: z.string().optional() },
  assert_log: { id, ...logPatternSchema.shape, timeoutSeconds: seconds },
  assert_log_clean: { id, deny: z.array(logPatternSchema), allow: z.array(logPatternSchema) },
  http: {
    method: httpMethodSchema,
    url: z.string(),
    headers: texts.optional(),
    body: z.string().optional(),
    expectStatus: z.int().optional(),
    expectBody: z.array(z.string()),
    timeoutSeconds: seconds,
  },
  judge: {
    profile: z.string(),
    source: z.union([
      z.object({ text: z.string() }),
      z.object({ file: z.string() }),
      z.object({ selector: z.string() }),
    ]),
    signal: z.string().optional().describe("What a good text does"),
    threshold: z.number(),
    tolerance: z.number(),
    maxEditRatio: z.number().optional(),
    baselineFile: z.string().optional(),
  },
  cross_surface: {
    files: z.array(z.string()),
    minSimilarity: z.number(),
    captures: z.array(
      z.object({
        surface: surfaceSchema,
        selector: z.string().optional(),
        to: z.string(),
        target: z.string().optional().describe("That of the last block of its kind before the step"),
      }),
    ),
  },
  report: { verdict: z.enum(["pass", "cross_surface_pass", "fail", "drift"]), reason: z.string().optional() },
  /** Nobody writes it: it follows the last step that uses the page. */
  assert_page_clean: { allow: allowanceSchema },
};

export const pageFaultSchema = z.object({
  kind: z.enum(["exception", "response", "connection", "console"]),
  text: z.string().describe("The message, or such as `404 GET http://…`"),
  url: z.string().optional().describe("Of the request"),
  status: z.int().optional(),
  foreign: z.boolean().optional().describe("The request went to another host than its page's"),
});

export type LogPattern = z.infer<typeof logPatternSchema>;
export type Surface = z.infer<typeof surfaceSchema>;
export type Allowance = z.infer<typeof allowanceSchema>;
export type PageFault = z.infer<typeof pageFaultSchema>;
