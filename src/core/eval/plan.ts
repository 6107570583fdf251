import * as Schema from "effect/Schema";

/** Names become folders, so they hold nothing that a path or a shell would read. */
export const NAME_PATTERN = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,63}$/u;
const Name = Schema.String.pipe(Schema.pattern(NAME_PATTERN));

/** Far more than any budget buys; it keeps a slip of the finger from planning millions. */
export const MAX_RUNS = 1000;

const PlannedArm = Schema.Struct({
  name: Name,
  description: Schema.String,
  /** Changes with anything that a run depends on: the case, the arm, the plugin and the host's version. */
  fingerprint: Schema.String.pipe(Schema.pattern(/^[0-9a-f]{16}$/)),
});

const PlannedCase = Schema.Struct({
  name: Name,
  description: Schema.String,
  prompts: Schema.Array(Schema.String),
  notes: Schema.Array(Schema.String),
  runs: Schema.Int.pipe(Schema.between(1, MAX_RUNS)),
  arms: Schema.Array(PlannedArm),
});
export type PlannedCase = typeof PlannedCase.Type;

/** All the runs of an eval. It holds no path, so every shard on every machine has the same one. */
export const Plan = Schema.Struct({
  version: Schema.Literal(1),
  isScripted: Schema.Boolean,
  cases: Schema.Array(PlannedCase),
});
export type Plan = typeof Plan.Type;

/** The place of one run in a plan. */
export interface Slot {
  readonly case: string;
  readonly arm: string;
  readonly fingerprint: string;
  /** From 1. */
  readonly run: number;
}

export interface Shard {
  /** From 1. */
  readonly index: number;
  readonly count: number;
}

export const shardOf = (text: string): Shard | undefined => {
  const [, index = 0, count = 0] = /^(\d{1,4})\/(\d{1,4})$/.exec(text)?.map(Number) ?? [];
  return index >= 1 && index <= count ? { index, count } : undefined;
};

/** One run of each arm. The arm that goes first rotates, so that none always meets the coldest cache. */
const roundOf = ({ name, arms }: PlannedCase, run: number): ReadonlyArray<Slot> => {
  const first = (run - 1) % arms.length;
  return [...arms.slice(first), ...arms.slice(0, first)].map((arm) => ({
    case: name,
    arm: arm.name,
    fingerprint: arm.fingerprint,
    run,
  }));
};

/**
 * The runs in the order that they start: round by round, so that a provider's bad hour falls on all arms alike. A shard
 * takes whole rounds, so that no arm gets a machine to itself.
 */
export const slotsOf = ({ cases }: Plan, { index, count }: Shard = { index: 1, count: 1 }): ReadonlyArray<Slot> =>
  cases
    .flatMap((planned) => Array.from({ length: planned.runs }, (_, at) => roundOf(planned, at + 1)))
    .filter((_, at) => at % count === index - 1)
    .flat()
    .sort((a, b) => a.run - b.run);

/** Names an arm of a case. */
export const cellOf = (slot: Pick<Slot, "case" | "arm">): string => `${slot.case}/${slot.arm}`;

/** A run's folder among the results. A changed case or arm gets another, and overwrites nothing that was paid for. */
export const folderOf = (slot: Slot): string => `runs/${cellOf(slot)}-${slot.fingerprint.slice(0, 8)}/${slot.run}`;

/** Why results made under `other` cannot be merged with those made under `plan`, if they cannot. */
export const mismatchOf = (plan: Plan, other: Plan): string | undefined => {
  if (plan.isScripted !== other.isScripted) return "one is scripted and the other is not";
  const outlineOf = ({ cases }: Plan): string =>
    cases.map(({ name, runs, arms }) => `${runs} × ${name} (${arms.map((arm) => arm.name).join(", ")})`).join(", ");
  if (outlineOf(plan) !== outlineOf(other)) return `one runs ${outlineOf(plan)} and the other ${outlineOf(other)}`;
  const others = slotsOf(other);
  const changed = slotsOf(plan).find((slot, at) => slot.fingerprint !== others[at]?.fingerprint);
  return changed && `${cellOf(changed)} has another case, arm, plugin build or host version`;
};
