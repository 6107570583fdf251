import * as Schema from "@effect/schema/Schema";
import type { Bounds, CallPattern, Grader } from "../../../core/eval/graders.ts";
import { optional, Pattern, RelativePath, Text, whole } from "./fields.ts";
import { GENERATED } from "./walk.ts";

const Count = whole(0, 1_000_000);

const common = {
  name: Text,
  weight: optional(Schema.Number, "Read by claude plugin eval. Here a run passes only when every grader does."),
  arm: optional(Schema.Literal("with-only", "both"), "A with-only grader is not scored."),
};

const Regex = Schema.Struct({
  type: Schema.Literal("regex"),
  ...common,
  pattern: Pattern,
  flags: optional(Schema.String.pipe(Schema.pattern(/^[dgimsuvy]*$/)), "JavaScript's flags, such as i."),
  match: optional(
    Schema.String.pipe(
      Schema.pattern(/^(?:contains|not_contains|count:\d+)$/, {
        message: () => "must be contains, not_contains or count:N",
      }),
    ),
    "contains unless set.",
  ),
  target: optional(
    Schema.Union(
      Schema.Struct({ source: Schema.Literal("file"), path: RelativePath }),
      Schema.Literal("trace", "files", "last_message", "mock_calls"),
    ),
    "A file, trace (the tool calls and their results) or files (the created paths). Any other is not scored.",
  ),
}).pipe(
  Schema.filter(
    ({ pattern, flags }) => {
      try {
        return void new RegExp(pattern, flags);
      } catch (error) {
        return { path: ["flags"], message: (error as Error).message };
      }
    },
    { jsonSchema: {} },
  ),
);

const call = { tool: Text, input_match: optional(Pattern, "Tested against the call's input, as JSON.") };
const Call = Schema.Union(Schema.Struct(call), Text);

const ToolUsed = Schema.Struct({
  type: Schema.Literal("tool_used"),
  ...common,
  ...call,
  min: optional(Count, "1 unless set, or 0 when max is 0."),
  max: optional(Count, "No limit unless set."),
});

const ToolOrder = Schema.Struct({ type: Schema.Literal("tool_order"), ...common, before: Call, after: Call });

const FileExists = Schema.Struct({
  type: Schema.Literal("file_exists"),
  ...common,
  path: RelativePath.pipe(
    Schema.filter((path) => !GENERATED.test(path), {
      message: () => "cannot look in .git or node_modules, or at .DS_Store: test for those in final.sh",
      jsonSchema: {},
    }),
  ),
  exists: optional(Schema.Boolean, "Whether the run must create a file that matches the glob, or must not."),
});

const Judged = Schema.Struct(
  { type: Schema.Literal("llm", "baseline"), name: Text },
  Schema.Record({ key: Schema.String, value: Schema.Unknown }),
);

const FaultRecall = Schema.Struct({
  type: Schema.Literal("fault_recall"),
  name: Text,
  path: RelativePath,
  faults: Schema.NonEmptyArray(Schema.Struct({ function: Text, words: Schema.NonEmptyArray(Text) })),
  min: optional(Count, "How many faults must be found. All of them unless set."),
});

const MEASURES = { repeat_reads: "repeatReads", recaps: "recaps", unasked_publishes: "unaskedPublishes" } as const;

const Measure = Schema.Struct({
  type: Schema.Literal("measure"),
  name: Text,
  measure: Schema.Literal("repeat_reads", "recaps", "unasked_publishes"),
  max: Count,
});

export const GraderEntry = Schema.Union(Regex, ToolUsed, ToolOrder, FileExists, FaultRecall, Measure, Judged);

const boundsOf = (match = "contains"): Bounds => {
  if (match === "contains") return { min: 1, max: Number.POSITIVE_INFINITY };
  const count = match === "not_contains" ? 0 : Number(match.slice("count:".length));
  return { min: count, max: count };
};

const callPatternOf = (given: typeof Call.Type): CallPattern =>
  typeof given === "string"
    ? { tool: given }
    : { tool: given.tool, input: given.input_match === undefined ? undefined : new RegExp(given.input_match) };

/** The grader that an entry describes, or why it is not scored. */
export const graderOf = (entry: typeof GraderEntry.Type): Grader | string => {
  const { name } = entry;
  if ("arm" in entry && entry.arm === "with-only") return "it is for one arm alone";
  switch (entry.type) {
    case "llm":
    case "baseline":
      return "it asks a model";
    case "regex": {
      const { target = "last_message", flags = "" } = entry;
      if (target === "last_message") return "it reads the reply's words (set its target to a file or to trace)";
      if (target === "mock_calls") return "no mock server runs here";
      const pattern = new RegExp(entry.pattern, `${flags.replace("g", "")}g`);
      return { name, type: "regex", target, pattern, bounds: boundsOf(entry.match) };
    }
    case "tool_used": {
      const { max = Number.POSITIVE_INFINITY, min = Math.min(1, max) } = entry;
      return { name, type: "tool_used", call: callPatternOf(entry), bounds: { min, max } };
    }
    case "tool_order":
      return { name, type: "tool_order", before: callPatternOf(entry.before), after: callPatternOf(entry.after) };
    case "file_exists":
      return { name, type: "file_exists", glob: entry.path.replace(/^\.\//, ""), exists: entry.exists ?? true };
    case "fault_recall":
      return { ...entry, min: entry.min ?? entry.faults.length };
    case "measure":
      return { ...entry, measure: MEASURES[entry.measure] };
  }
};
