import * as Effect from "effect/Effect";
import { addUsage } from "../../core/domain/usage.ts";
import { ModelError, type ModelReply } from "../../ports/model.ts";
import { type ChildRequest, runChild } from "../node/child.ts";
import { outcomeOf, timeoutOf } from "../wire/model-outcome.ts";
import { type AgentEvent, eventsOfKind, type Trouble } from "./event.ts";
import { troubleOf } from "./trouble.ts";

// "Incomplete response returned, reason: max_output_tokens", "response exceeded the 32000 output token maximum"
const CUT_OFF = /max_output_tokens|output token maximum/;
// "Incomplete response returned, reason: content_filter", "Haiku 4.5 can't help with this. … Learn more: https://www.anthropic.com/legal/aup"
const REFUSED = /content_filter|legal\/aup/;
const OVERLOADED = /\b(?:503|529)\b|overloaded/i;

function reasonOf({ reason, text }: Trouble): ModelError["reason"] {
  if (reason === "login") return "auth";
  if (reason === "rate-limit") return reason;
  return OVERLOADED.test(text) ? "overloaded" : "provider";
}

/** Runs an agent's CLI for one side call, and reads the reply from its event stream. */
export const sideCallThrough = (
  child: ChildRequest,
  eventsOf: (line: string) => ReadonlyArray<AgentEvent>,
  asked: string,
): Effect.Effect<ModelReply, ModelError> =>
  Effect.gen(function* () {
    const ran = yield* Effect.mapError(
      runChild(child),
      ({ message }) => new ModelError({ reason: "provider", message, model: asked }),
    );
    const events = ran.stdout.split("\n").flatMap(eventsOf);
    const spent = eventsOfKind(events, "spent").map(({ usage }) => usage);
    const reply = {
      text: eventsOfKind(events, "text").at(-1)?.text ?? "",
      model: eventsOfKind(events, "request").at(-1)?.model ?? asked,
      usage: spent.length > 0 ? spent.reduce(addUsage) : undefined,
    };
    const trouble = troubleOf(events, ran, child.timeoutMs);
    if (trouble === undefined) return yield* outcomeOf(reply, "complete");
    if (trouble.reason === "timeout") return yield* timeoutOf(asked, child.timeoutMs);
    if (CUT_OFF.test(trouble.text)) return yield* outcomeOf(reply, "cut-off");
    if (REFUSED.test(trouble.text)) return yield* outcomeOf(reply, "refused");
    const message = `${child.argv[0]}: ${trouble.text}`;
    return yield* new ModelError({ reason: reasonOf(trouble), message, model: reply.model, usage: reply.usage });
  });
