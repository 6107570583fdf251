import * as Effect from "effect/Effect";
import type { Brief } from "./decide.ts";
import type { BriefRequest } from "./spec.ts";

/** Briefs a request. Its question is put to the person once, and the answer joins the prompt. An empty answer is none. */
export const briefAskingOnce = <R>(
  request: BriefRequest,
  brief: (request: BriefRequest) => Effect.Effect<Brief, never, R>,
  ask: (question: string) => Effect.Effect<string>,
): Effect.Effect<Brief, never, R> =>
  Effect.gen(function* () {
    const first = yield* brief(request);
    const answer = first.question === undefined ? "" : yield* ask(first.question);
    if (answer === "") return first;
    return yield* brief({ ...request, prompt: `${request.prompt}\n\n${answer}`, isAutonomous: true });
  });
