import * as Data from "effect/Data";
import * as Effect from "effect/Effect";
import * as v from "valibot";
import { Model, type ModelError } from "../../ports/model.ts";
import { decodedJsonOf } from "../domain/decode.ts";
import type { Evidence } from "./evidence.ts";
import type { Plan } from "./plan.ts";
import { tagged } from "./prompts.ts";
import system from "./text/judge.md";

const Judgement = v.object({
  met: v.boolean(),
  reason: v.optional(v.string(), ""),
});
type Judgement = v.InferOutput<typeof Judgement>;

const REPLY_SCHEMA = {
  type: "object",
  properties: { met: { type: "boolean" }, reason: { type: "string" } },
  required: ["met", "reason"],
  additionalProperties: false,
};

/** The reply is one sentence, but a small model may think first. */
const MAX_TOKENS = 2048;
const TIMEOUT_MS = 60_000;
const REASON_CHARS = 400;

class UnreadableReply extends Data.TaggedError("UnreadableReply")<{ readonly message: string }> {}

/** The whole reply must be the object, fenced or not. One that is quoted inside prose may be the evidence's own. */
const judgementOf = (reply: string): Effect.Effect<Judgement, UnreadableReply> => {
  const judgement = decodedJsonOf(Judgement, reply.trim().replace(/^```(?:json)?|```$/g, ""));
  return judgement
    ? Effect.succeed({ met: judgement.met, reason: judgement.reason.slice(0, REASON_CHARS).toWellFormed() })
    : Effect.fail(new UnreadableReply({ message: `its reply was unreadable: ${JSON.stringify(reply.slice(0, 80))}` }));
};

/** Asks a small model whether a claim holds. An unreadable reply is asked for once more. */
export const judge = (
  plan: Plan,
  claim: string,
  evidence: Evidence,
  model: string | undefined,
): Effect.Effect<Judgement, ModelError | UnreadableReply, Model> => {
  const prompt = Object.entries({
    goal: plan.condition,
    claim: claim === plan.condition ? "All of it." : claim,
    passed: evidence.passed,
    files: evidence.files,
    changes: evidence.changes,
    "tool-calls": evidence.toolCalls,
    answer: evidence.answer,
  })
    .flatMap(([tag, text]) => (text === "" ? [] : [tagged(tag, text)]))
    .join("\n");
  const ask = Effect.flatMap(Model, ({ complete }) =>
    complete({
      purpose: "judge",
      model,
      system,
      prompt,
      schema: REPLY_SCHEMA,
      maxTokens: MAX_TOKENS,
      timeoutMs: TIMEOUT_MS,
    }),
  ).pipe(Effect.flatMap(({ text }) => judgementOf(text)));
  return Effect.catchTag(ask, "UnreadableReply", () => ask);
};
