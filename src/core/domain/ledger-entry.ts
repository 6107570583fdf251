import * as v from "valibot";
import { Count } from "./decode.ts";
import { AGENTS } from "./settings/run.ts";
import { Usage } from "./usage.ts";

export const SideCallPurpose = v.picklist(["advisor", "judge", "brief", "handoff"]);
export type SideCallPurpose = v.InferOutput<typeof SideCallPurpose>;

/** What a feature tells the ledger. It holds counts and names, never prompt text or output. */
export const LedgerEntry = v.variant("kind", [
  v.object({
    kind: v.literal("turn"),
    agent: v.picklist(AGENTS),
    model: v.string(),
    usage: v.optional(Usage),
    /** The part of the cache write that is kept for an hour. */
    hourCacheWrite: v.optional(Count),
    /** Which request of the turn this is, from 0. Absent, `usage` adds up the whole turn. */
    step: v.optional(Count),
    /** Absent for the main thread's own requests. */
    by: v.optional(v.picklist(["subagent", "compaction"])),
  }),
  v.object({
    kind: v.literal("side-call"),
    purpose: SideCallPurpose,
    model: v.string(),
    usage: v.optional(Usage),
    outcome: v.string(),
  }),
  v.object({
    kind: v.literal("compression"),
    format: v.string(),
    originalChars: Count,
    /** What the host would have shown, after its own cut. */
    hostChars: Count,
    shownChars: Count,
  }),
  /** A batch. The sizes are those of what it replaced and of its pointers, without the thinking that it dropped. */
  v.object({ kind: v.literal("prune"), hostChars: Count, shownChars: Count, isCold: v.boolean() }),
  /** The API refused a pruned request, and the thread went on unpruned. */
  v.object({ kind: v.literal("prune-refused") }),
  /** The agent read pruned text again. */
  v.object({ kind: v.literal("second-read"), chars: Count }),
  v.object({ kind: v.literal("lean-start"), hostChars: Count, shownChars: Count }),
  /** Text that trimtab put into a thread, which counts against its savings. */
  v.object({ kind: v.literal("addition"), feature: v.string(), chars: Count }),
  v.object({ kind: v.literal("goal"), outcome: v.string(), turns: Count, durationMs: Count }),
]);

/** Whose context an entry belongs to, where that is known. A subagent has a context of its own within its thread. */
export const Place = v.object({ thread: v.optional(v.string()), subagent: v.optional(v.string()) });

export type LedgerEntry = v.InferOutput<typeof LedgerEntry> & v.InferOutput<typeof Place>;
