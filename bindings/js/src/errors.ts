export const errorCodes = ["invalidArgument", "staleHandle", "capacityExceeded", "wrongMoment", "badData", "incompatible", "io", "outOfMemory", "internal"] as const;

/** A refused call, which has changed nothing. */
export class SamestepError extends Error {
  override readonly name = "SamestepError";

  constructor(readonly code: (typeof errorCodes)[number], message: string) {
    super(message);
  }
}

/** A value that does not have the form of its type. It never reaches the engine. */
export class FormError extends SamestepError {
  constructor(readonly problem: string, readonly place = "") {
    super("invalidArgument", place ? `${place}: ${problem}` : problem);
  }
}

/** Puts the name of what holds the value, or its index in brackets, before a `FormError`'s place. */
export function within(outer: string, error: unknown): unknown {
  if (!(error instanceof FormError)) return error;
  return new FormError(error.problem, outer + (/^[^[]/.test(error.place) ? "." : "") + error.place);
}
