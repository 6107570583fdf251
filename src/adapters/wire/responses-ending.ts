import { createParser } from "eventsource-parser";
import * as v from "valibot";
import { decodedJsonOf } from "../../core/domain/decode.ts";
import type { Usage } from "../../core/domain/usage.ts";
import { OpenAiUsage, usageOfOpenAi } from "./openai-usage.ts";

const Last = v.object({
  type: v.picklist(["response.completed", "response.incomplete", "response.failed"]),
  response: v.object({
    model: v.nullish(v.string()),
    usage: v.fallback(v.nullish(OpenAiUsage), undefined),
    error: v.nullish(v.object({ code: v.nullish(v.string()), type: v.nullish(v.string()) })),
  }),
});

/** How a streamed reply of the Responses API ended. */
export interface Ending {
  readonly model: string | undefined;
  readonly usage: Usage | undefined;
  /** The provider's code for a reply that failed. */
  readonly failure: string | undefined;
}

/** Gives what takes a reply's bytes as they come. `onEnding` is called within the call that brings its last event. */
export const watchForEnding = (onEnding: (ending: Ending) => void): ((chunk: Uint8Array) => void) => {
  const decoder = new TextDecoder();
  const parser = createParser({
    onEvent: ({ data }) => {
      const last = /"response\.(?:completed|incomplete|failed)"/.test(data) ? decodedJsonOf(Last, data) : undefined;
      if (last === undefined) return;
      const { model, usage, error } = last.response;
      const failure = last.type === "response.failed" ? (error?.code ?? error?.type ?? "unknown") : undefined;
      onEnding({ model: model ?? undefined, usage: usage ? usageOfOpenAi(usage) : undefined, failure });
    },
  });
  return (chunk) => parser.feed(decoder.decode(chunk, { stream: true }));
};
