import * as Schema from "effect/Schema";
import { AGENTS } from "./settings/run.ts";
import { Usage } from "./usage.ts";

const Size = Schema.NonNegativeInt;

export const SideCallPurpose = Schema.Literal("advisor", "judge", "brief", "handoff");
export type SideCallPurpose = typeof SideCallPurpose.Type;

/** What a feature tells the ledger. It holds counts and names, never prompt text or output. */
export const LedgerEntry = Schema.Union(
  Schema.Struct({
    kind: Schema.Literal("turn"),
    agent: Schema.Literal(...AGENTS),
    model: Schema.String,
    usage: Schema.optional(Usage),
    /** The part of the cache write that is kept for an hour. */
    hourCacheWrite: Schema.optional(Size),
    /** Which request of the turn this is, from 0. Absent, `usage` adds up the whole turn. */
    step: Schema.optional(Size),
    /** Absent for the main thread's own requests. */
    by: Schema.optional(Schema.Literal("subagent", "compaction")),
  }),
  Schema.Struct({
    kind: Schema.Literal("side-call"),
    purpose: SideCallPurpose,
    model: Schema.String,
    usage: Schema.optional(Usage),
    outcome: Schema.String,
  }),
  Schema.Struct({
    kind: Schema.Literal("compression"),
    format: Schema.String,
    originalChars: Size,
    /** What the host would have shown, after its own cut. */
    hostChars: Size,
    shownChars: Size,
  }),
  Schema.Struct({ kind: Schema.Literal("lean-start"), hostChars: Size, shownChars: Size }),
  /** Text that trimtab put into a thread, which counts against its savings. */
  Schema.Struct({ kind: Schema.Literal("addition"), feature: Schema.String, chars: Size }),
  Schema.Struct({ kind: Schema.Literal("goal"), outcome: Schema.String, turns: Size, durationMs: Size }),
);
export type LedgerEntry = typeof LedgerEntry.Type;
