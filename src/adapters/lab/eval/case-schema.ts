import * as Schema from "@effect/schema/Schema";
import { MAX_RUNS } from "../../../core/eval/plan.ts";
import { Name, optional, Text, TextByName, Texts, whole } from "./fields.ts";
import { GraderEntry } from "./grader-schema.ts";

const Context = Schema.Struct({
  scaffold_script: optional(Text, "Run in each new, empty workspace. scaffold.sh unless set."),
  add_dirs: optional(Texts, "More folders that the agent may read, relative to the case."),
  history_file: optional(Text, "Not supported: write a chain under trimtab.turns."),
});

const Execution = Schema.Struct({
  prompt: Text,
  model: optional(Text, "For arms on Claude Code that name no model."),
  max_turns: optional(whole(1, 1000), "Claude Code's --max-turns. A run that reaches it is graded as it stands."),
  timeout_seconds: optional(whole(1, 86_400), "For each prompt; 600 unless set. A run that reaches it is censored."),
  allowed_tools: optional(Texts, "What Claude Code may use without asking."),
  append_system_prompt: optional(Schema.String, "Added to Claude Code's system prompt."),
  env: optional(TextByName, "Set in the agent's environment."),
});

const Additions = Schema.Struct({
  arms: optional(Schema.NonEmptyArray(Text), "Shipped arms by name, or paths from the case. The control goes first."),
  turns: optional(Texts, "Further prompts, which make the case a chain."),
  disallowed_tools: optional(Texts, "Tools that Claude Code is not offered."),
  graders: optional(Schema.Array(GraderEntry), "Graders that claude plugin eval would refuse."),
});

/** The `case.yaml` of `claude plugin eval`, with our additions under `trimtab`. */
export const CaseFile = Schema.Struct({
  schema_version: optional(Schema.Union(Schema.String, Schema.Number), 'claude plugin eval wants "1.1".'),
  name: optional(Name, "The folder's name unless set."),
  description: optional(Schema.String, "Shown in the report."),
  expected_outcome: optional(Schema.String, "For readers."),
  tags: optional(Texts, "Read by claude plugin eval alone."),
  plugins: optional(Texts, "Read by claude plugin eval alone. Here the arms load plugins."),
  runs: optional(whole(1, MAX_RUNS), "Runs an arm, unless --runs is given."),
  context: optional(Context, "The workspace."),
  execution: Execution,
  graders: optional(Schema.Array(GraderEntry), "A run passes when all of these do, and final.sh if there is one."),
  trimtab: optional(Additions, "What only trimtab eval reads."),
}).annotations({ title: "A trimtab eval case" });
