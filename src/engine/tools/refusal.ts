/** A call that the rules forbid, as opposed to one that was tried and failed. */
export class Refusal extends Error {
  /** `grant` is what to add to `tools` to allow it, where that would. */
  constructor(
    message: string,
    readonly grant?: string,
  ) {
    super(message);
  }
}
