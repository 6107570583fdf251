import * as Effect from "effect/Effect";
import { briefAskingOnce } from "../../core/brief/ask-once.ts";
import { CLOSE_READER } from "../../core/brief/close-reader.ts";
import type { Brief } from "../../core/brief/decide.ts";
import type { BriefRequest } from "../../core/brief/spec.ts";
import { briefPrompt } from "../../core/brief/workflow.ts";
import type { Settings } from "../../core/domain/settings.ts";
import { Failure } from "../failure.ts";
import { note } from "../output.ts";
import * as Flag from "../parsing/flag.ts";
import { ask, canAsk } from "../views/ask.ts";
import { type Backend, backendFlags } from "./backend.ts";
import type { CliServices } from "./layers.ts";

/** Spread these into the flags of a command that briefs a prompt. */
export const briefFlags = {
  ...backendFlags,
  autonomous: Flag.toggle("Never ask a question: act on the prompt as it is."),
  rewrite: Flag.toggle("Let the small model reword the prompt, if every pin survives."),
};

/**
 * Briefs a prompt and prints the notes. A user at a terminal is asked the question, once, and the answer joins the
 * prompt. The route is `clarify` only when nobody answered: end with `unanswered` then.
 */
export const briefForUser = (
  request: BriefRequest,
  backend: Backend,
  settings: Settings,
): Effect.Effect<Brief, never, CliServices> =>
  Effect.gen(function* () {
    const options = {
      backend: backend.name,
      reader: CLOSE_READER,
      timeoutMs: settings.briefTimeoutSeconds * 1000,
      cwd: process.cwd(),
      isRecorded: settings.briefRecord,
    };
    const brief = (given: BriefRequest) =>
      briefPrompt(given, options).pipe(
        Effect.provide(backend.layer),
        Effect.tap(({ notes }) => Effect.forEach(notes, (line) => note(`trimtab: ${line}`))),
      );
    if (request.mayRewrite && backend.name === "offline")
      yield* note("trimtab: --rewrite needs a --backend, so the original goes");
    return yield* briefAskingOnce(request, brief, canAsk() ? ask : () => Effect.succeed(""));
  });

export const unanswered = ({ question }: Brief): Failure =>
  new Failure({
    outcome: "needs-person",
    message: `${question} (Say more in the prompt, or pass --autonomous to send it as it is.)`,
  });
