import * as Schema from "effect/Schema";
import { schemaOf } from "../domain/schema-of.ts";
import { Usage } from "../domain/usage.ts";

const Count = Schema.NonNegativeInt;

export const Grade = Schema.Struct({ name: Schema.String, isPassed: Schema.Boolean, detail: Schema.String });
export type Grade = typeof Grade.Type;

export const Measures = Schema.Struct({ repeatReads: Count, recaps: Count, unaskedPublishes: Count });
export type Measures = typeof Measures.Type;

/** Why a run says nothing about its arm. */
export const Censoring = Schema.Struct({ reason: Schema.String, message: Schema.String });
export type Censoring = typeof Censoring.Type;

/** What one run came to, as `run.json` holds it. */
export const RunRecord = Schema.Struct({
  version: Schema.Literal(1),
  case: Schema.String,
  arm: Schema.String,
  fingerprint: Schema.String,
  run: Count,
  isScripted: Schema.Boolean,
  status: Schema.Literal("passed", "failed", "censored"),
  censoring: Schema.optional(Censoring),
  grades: Schema.Array(Grade),
  measures: Measures,
  /** Each request of the main thread. That is a turn as `max_turns` counts them. */
  turns: Schema.Array(schemaOf(Usage)),
  toolCalls: Count,
  /** The ids that the host asked for, since an alias moves on. */
  models: Schema.Array(Schema.String),
  /** Everything: the agent, its subagents, the host's own calls and the plugin's side calls. */
  usage: schemaOf(Usage),
  costUsd: Schema.Union(Schema.NonNegative, Schema.Literal("unpriced")),
  /** What earlier, censored attempts at this run cost. */
  earlierCostUsd: Schema.NonNegative,
  durationMs: Count,
  /** Absent for an arm that does not prune. */
  pruning: Schema.optional(Schema.Struct({ batches: Count, secondReads: Count })),
});
export type RunRecord = typeof RunRecord.Type;

/** All that is known to have been spent on a run. */
export const spentOn = ({ costUsd, earlierCostUsd }: RunRecord): number =>
  earlierCostUsd + (costUsd === "unpriced" ? 0 : costUsd);

export const isScored = ({ status }: RunRecord): boolean => status !== "censored";

const ToolCall = Schema.Struct({
  tool: Schema.String,
  input: Schema.Record({ key: Schema.String, value: Schema.Unknown }),
  result: Schema.optional(Schema.String),
  isError: Schema.Boolean,
});

/** A run's messages, as `transcript.json` holds them. */
export const Transcript = Schema.Struct({
  version: Schema.Literal(1),
  messages: Schema.Array(
    Schema.Struct({
      role: Schema.Literal("user", "assistant"),
      text: Schema.String,
      toolCalls: Schema.Array(ToolCall),
    }),
  ),
});
