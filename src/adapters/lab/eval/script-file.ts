import { existsSync } from "node:fs";
import { join } from "node:path";
import * as Schema from "@effect/schema/Schema";
import * as Effect from "effect/Effect";
import type { Script } from "../../scripted/script.ts";
import { type FileError, onFile } from "./error.ts";
import { optional, Pattern, RelativePath, Text } from "./fields.ts";
import { type Step, scriptOf } from "./playbook.ts";
import { readText } from "./text-file.ts";
import { loadYaml } from "./yaml-file.ts";

const ACTIONS = ["say", "run", "read", "write", "edit", "call"] as const;

const StepEntry = Schema.Struct({
  say: optional(Text, "Ends the turn with this reply."),
  run: optional(Text, "Runs a shell command."),
  read: optional(RelativePath, "Reads a file."),
  write: optional(RelativePath, "Writes a file: text, or else the file of that path in solution/."),
  text: optional(Schema.String, "What write writes."),
  edit: optional(RelativePath, "Replaces old with new in a file."),
  old: optional(Schema.String, "What edit replaces."),
  new: optional(Schema.String, "What edit puts there."),
  call: optional(Text, "Calls a tool by name, if the request offers it."),
  input: optional(Schema.Record({ key: Schema.String, value: Schema.Unknown }), "The input of call."),
  if_seen: optional(Pattern, "Leaves the step out unless the conversation so far matches."),
}).pipe(
  Schema.filter(
    (step) => {
      if (ACTIONS.filter((action) => action in step).length !== 1) return `must have one of ${ACTIONS.join(", ")}`;
      return step.edit === undefined || (!!step.old && step.new !== undefined) || "edit needs old and new";
    },
    { jsonSchema: {} },
  ),
);

export const ScriptFile = Schema.Struct({
  rules: Schema.Array(Schema.Struct({ when: Pattern, steps: Schema.NonEmptyArray(StepEntry) })),
  side_calls: optional(
    Schema.Array(Schema.Struct({ when: Pattern, say: Text })),
    "Replies to requests that offer no tools, such as a judge's or an advisor's.",
  ),
}).annotations({ title: "A trimtab eval script" });

const actionOf = (folder: string, step: typeof StepEntry.Type): Effect.Effect<Step["action"], FileError> =>
  Effect.gen(function* () {
    if (step.run !== undefined) return { kind: "run", command: step.run };
    if (step.read !== undefined) return { kind: "read", path: step.read };
    if (step.edit !== undefined) return { kind: "edit", path: step.edit, old: step.old ?? "", new: step.new ?? "" };
    if (step.call !== undefined) return { kind: "call", tool: step.call, input: step.input ?? {} };
    if (step.write === undefined) return { kind: "say", text: step.say ?? "" };
    const text = step.text ?? (yield* onFile(join(folder, "solution", step.write), readText));
    return { kind: "write", path: step.write, text };
  });

/** The scripted model's part in a case, from the `script.yaml` in its folder, if it has one. */
export const loadScript = (folder: string): Effect.Effect<Script | undefined, FileError> =>
  Effect.gen(function* () {
    const path = join(folder, "script.yaml");
    if (!existsSync(path)) return undefined;
    const file = yield* loadYaml(path, ScriptFile);
    const stepOf = (step: typeof StepEntry.Type) =>
      Effect.map(actionOf(folder, step), (action) => ({ action, ifSeen: new RegExp(step.if_seen ?? "") }));
    const rules = yield* Effect.forEach(file.rules, ({ when, steps }) =>
      Effect.map(Effect.forEach(steps, stepOf), (loaded) => ({ when: new RegExp(when), steps: loaded })),
    );
    const sideCalls = (file.side_calls ?? []).map(({ when, say }) => ({ when: new RegExp(when), say }));
    return scriptOf({ rules, sideCalls });
  });
