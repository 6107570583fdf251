import * as Effect from "effect/Effect";
import type { ModelError, ModelRequest } from "../../ports/model.ts";
import { type Answered, type Post, postJson } from "./model-http.ts";

/** Thinking counts toward a reply's cap, and some models think unasked. Only what is used is billed. */
const THINKING_TOKENS = { low: 2_048, medium: 8_192, high: 16_384 };

/** The cap to send: the answer's own tokens, and room to think first. */
export const capOf = ({ maxTokens, effort = "low" }: ModelRequest): number => maxTokens + THINKING_TOKENS[effort];

/** For a backend that takes no schema, or may ignore one: the model is told of it in words. */
export const systemOf = ({ system, schema }: ModelRequest): string =>
  schema === undefined ? system : `${system}\n\nReply with JSON alone, to this schema: ${JSON.stringify(schema)}`;

const plainerOf = (request: ModelRequest): ModelRequest | undefined => {
  if (request.effort !== undefined) return { ...request, effort: undefined };
  return request.schema && { ...request, system: systemOf(request), schema: undefined };
};

/** How servers refuse a field. A refused request is not billed. */
const BAD_REQUEST = [400, 422];

export interface Exchanged {
  readonly post: Post;
  readonly answered: Answered;
}

/**
 * Posts a request. No list says which model takes an effort or a schema, and each server words its refusal in its own
 * way. So a refused request goes again without the effort, and then with the schema in words.
 */
export const postLeniently = (
  request: ModelRequest,
  postOf: (request: ModelRequest) => Post,
): Effect.Effect<Exchanged, ModelError> =>
  Effect.gen(function* () {
    const post = postOf(request);
    const answered = yield* postJson(post);
    const plainer = BAD_REQUEST.includes(answered.status) ? plainerOf(request) : undefined;
    return plainer ? yield* postLeniently(plainer, postOf) : { post, answered };
  });
