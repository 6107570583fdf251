import type { Place } from "./mood.ts";

/** One way in which people state a constraint. */
export interface Form {
  readonly marker: RegExp;
  /**
   * Where the constraint begins. `marker`: at the marker. `clause`: at the start of the marker's clause, which holds
   * its subject. `tail`: at the marker, unless it qualifies a constraint that is under way ("never push without asking").
   */
  readonly from: "marker" | "clause" | "tail";
  readonly holds: (place: Place) => boolean;
}

/** A pattern between word boundaries that know every script, and that a path or a flag does not satisfy. */
export const words = (...patterns: ReadonlyArray<RegExp>): RegExp =>
  new RegExp(
    `(?<![\\p{L}\\p{N}_'/.-])(?:${patterns.map((part) => part.source).join("|")})(?![\\p{L}\\p{N}_'/-])`,
    "gu",
  );
