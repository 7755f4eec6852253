/** A file or argument that cannot be used. The message names the place and the fix. */
export class InputError extends Error {
  override name = "InputError";
}

/** An effect that was declined before it touched anything. Any other throw leaves its outcome unknown. */
export class Refusal extends Error {
  override name = "Refusal";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The `code` of a system error, such as ENOENT. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}
