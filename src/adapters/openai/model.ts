import * as Effect from "effect/Effect";
import type { Model } from "../../ports/model.ts";
import type { Endpoint, Post } from "../wire/model-http.ts";
import { withinDeadline } from "../wire/model-outcome.ts";
import { postLeniently, systemOf } from "../wire/model-request.ts";
import { chatBodyOf, chatReplyOf } from "./chat-completions.ts";
import { responsesBodyOf, responsesReplyOf } from "./responses.ts";

/** How a server says that it has no such route. */
const NO_ROUTE = [404, 405, 501];

/** OpenAI's Responses API or, where a compatible server lacks it, Chat Completions. */
export function make(endpoint: Endpoint): Model["Type"] {
  const headers: Post["headers"] = endpoint.key === undefined ? {} : { authorization: `Bearer ${endpoint.key}` };
  // llama.cpp takes a schema at /responses, and ignores it.
  const mayIgnoreSchema = new URL(endpoint.baseUrl).hostname !== "api.openai.com";
  let hasResponses = true;
  return {
    complete: (request) => {
      const { model = endpoint.model, timeoutMs } = request;
      const postTo = (path: string, bodyOf: typeof chatBodyOf) =>
        postLeniently(request, (it) => {
          const body = bodyOf(model, mayIgnoreSchema ? { ...it, system: systemOf(it) } : it);
          return { endpoint, path, headers, body, timeoutMs };
        });
      return Effect.gen(function* () {
        if (hasResponses) {
          const exchanged = yield* postTo("/responses", responsesBodyOf);
          if (!NO_ROUTE.includes(exchanged.answered.status)) return yield* responsesReplyOf(exchanged);
        }
        const exchanged = yield* postTo("/chat/completions", chatBodyOf);
        // A 404 from both means an unknown model, and says nothing of the server's routes.
        hasResponses = NO_ROUTE.includes(exchanged.answered.status);
        return yield* chatReplyOf(exchanged);
      }).pipe(withinDeadline(model, timeoutMs));
    },
  };
}
