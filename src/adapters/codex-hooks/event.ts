import * as Schema from "effect/Schema";

/** What Codex writes to a hook's standard input, as far as we read it. */
export const HookEvent = Schema.Struct({
  hook_event_name: Schema.String,
  session_id: Schema.String,
  cwd: Schema.String,
  /** Null for a thread that is not saved, such as one of our own side calls. */
  transcript_path: Schema.NullOr(Schema.String),
  agent_id: Schema.optional(Schema.String),
  turn_id: Schema.optional(Schema.String),
  model: Schema.optional(Schema.String),
  source: Schema.optional(Schema.String),
  prompt: Schema.optional(Schema.String),
  last_assistant_message: Schema.optional(Schema.NullOr(Schema.String)),
});
export type HookEvent = typeof HookEvent.Type;

/** One feature's answer to an event. */
export interface Answer {
  /** For the model. */
  readonly context?: string | undefined;
  /** For the person. */
  readonly message?: string | undefined;
  /** At a prompt, why it is not sent. At Stop, the next turn's prompt. */
  readonly block?: string | undefined;
}

/** The features' answers as one hook output. */
export const outputOf = ({ hook_event_name }: HookEvent, answers: ReadonlyArray<Answer>): object => {
  const all = (part: keyof Answer): string | undefined =>
    answers.flatMap((it) => it[part] || []).join("\n") || undefined;
  const [additionalContext, reason] = [all("context"), all("block")];
  return {
    systemMessage: all("message"),
    ...(additionalContext && { hookSpecificOutput: { hookEventName: hook_event_name, additionalContext } }),
    ...(reason && { decision: "block", reason }),
  };
};
