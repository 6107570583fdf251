import * as Effect from "effect/Effect";
import { type Model, ModelError } from "../../../ports/model.ts";
import { usageOfAnthropic } from "../../wire/anthropic-usage.ts";
import { attempt, type HostCalls } from "../host.ts";

export const modelOf = (host: HostCalls): Model["Type"] => ({
  complete: ({ model = "haiku", system, prompt, maxTokens, timeoutMs, effort, schema }) =>
    attempt(() =>
      host.model.complete({
        model,
        system: [{ text: system, cache: true }],
        prompt,
        maxTokens,
        timeoutMs,
        effort,
        schema,
      }),
    ).pipe(
      Effect.mapError(({ message }) => new ModelError({ reason: "provider", message, model })),
      Effect.flatMap((result) => {
        const billed = { model: result.model ?? model, usage: usageOfAnthropic(result.usage) };
        return result.isAnswered
          ? Effect.succeed({ ...billed, text: result.text })
          : new ModelError({ ...billed, reason: "provider", message: result.reason });
      }),
    ),
});
