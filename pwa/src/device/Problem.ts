import type { ProblemDetails } from "../generated/device";

export class Problem extends Error {
  constructor(readonly details: ProblemDetails) {
    super(details.code);
  }
}
