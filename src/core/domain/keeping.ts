/** How much of a folder is kept. */
export interface Bounds {
  /** How many of the files that were written last may stay. */
  readonly kept?: number;
  readonly maxAgeMs?: number;
}

/** A hash (9f2c1ab04d77e310), a UUID (0b9f6a52-3c1e-4d0a-…), a moment (20261225T101500-) or trimtab- comes first. */
const GENERATED_NAME = /^(?:[\da-f]{8}[\da-f-]{8}|\d{8}T\d{6}-|trimtab-)/;

/** Whether making room may remove a file. In a shared state folder, one with another name is another program's. */
export const isSweepable = ({ name }: { readonly name: string }): boolean => GENERATED_NAME.test(name);

/** The files that are past those bounds. */
export const surplusOf = <F extends { readonly modifiedMs: number }>(
  files: ReadonlyArray<F>,
  { kept = Number.POSITIVE_INFINITY, maxAgeMs = Number.POSITIVE_INFINITY }: Bounds,
  nowMs: number,
): ReadonlyArray<F> =>
  files
    .toSorted((a, b) => b.modifiedMs - a.modifiedMs)
    .filter(({ modifiedMs }, rank) => rank >= kept || nowMs - modifiedMs > maxAgeMs);
