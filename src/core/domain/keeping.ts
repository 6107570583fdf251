/** How much of a folder is kept. */
export interface Bounds {
  /** How many of the files that were written last may stay. */
  readonly kept?: number;
  readonly maxAgeMs?: number;
}

/** The files that are past those bounds. */
export const surplusOf = <F extends { readonly modifiedMs: number }>(
  files: ReadonlyArray<F>,
  { kept = Number.POSITIVE_INFINITY, maxAgeMs = Number.POSITIVE_INFINITY }: Bounds,
  nowMs: number,
): ReadonlyArray<F> =>
  files
    .toSorted((a, b) => b.modifiedMs - a.modifiedMs)
    .filter(({ modifiedMs }, rank) => rank >= kept || nowMs - modifiedMs > maxAgeMs);
