import * as Effect from "effect/Effect";
import type { Model } from "../../ports/model.ts";
import { type Endpoint, type Post, postJson } from "../wire/model-http.ts";
import { timeoutOf } from "../wire/model-outcome.ts";
import { chatBodyOf, chatReplyOf } from "./chat-completions.ts";
import { responsesBodyOf, responsesReplyOf } from "./responses.ts";

/** How a server says that it has no such route. */
const NO_ROUTE = [404, 405, 501];

/** OpenAI's Responses API or, where a compatible server lacks it, Chat Completions. */
export function make(endpoint: Endpoint): Model["Type"] {
  const headers: Post["headers"] = endpoint.key === undefined ? {} : { authorization: `Bearer ${endpoint.key}` };
  let hasResponses = true;
  return {
    complete: (request) => {
      const { model = endpoint.model, timeoutMs } = request;
      const postOf = (path: string, body: Post["body"]): Post => ({ endpoint, path, headers, body, timeoutMs });
      return Effect.gen(function* () {
        if (hasResponses) {
          const post = postOf("/responses", responsesBodyOf(model, request));
          const answered = yield* postJson(post);
          if (!NO_ROUTE.includes(answered.status)) return yield* responsesReplyOf(post, answered);
        }
        const post = postOf("/chat/completions", chatBodyOf(model, request));
        const answered = yield* postJson(post);
        // A 404 from both means an unknown model, and says nothing of the server's routes.
        hasResponses = NO_ROUTE.includes(answered.status);
        return yield* chatReplyOf(post, answered);
      }).pipe(Effect.timeoutFail({ duration: timeoutMs, onTimeout: () => timeoutOf(model, timeoutMs) }));
    },
  };
}
