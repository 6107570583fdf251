import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import { Model, type ModelError, type ModelReply } from "../../ports/model.ts";
import { clip } from "../domain/clip.ts";
import type { Usage } from "../domain/usage.ts";
import { redact } from "../readers/secrets/redact.ts";
import { OPINION_SCHEMA, opinionOf } from "./model-reply.ts";
import { specOf } from "./offline.ts";
import { type Weighed, weigh } from "./opinion.ts";
import { additionOf } from "./render.ts";
import type { BriefRequest, Read, Reader, Spec } from "./spec.ts";
import system from "./system.md";

/** Who decides. With the name `offline`, the Model port is never called. */
export interface Briefer {
  readonly backend: string;
  readonly timeoutMs: number;
  readonly reader: Reader;
}

export interface Brief extends Spec {
  /** What goes to the agent: `prompt`, then `addition`. */
  readonly text: string;
  readonly addition: string;
  /** The backend that decided: `offline` after a fallback too. */
  readonly by: string;
  /** Why the chosen backend did not decide. */
  readonly fallback?: string | undefined;
  /** Lines for the user: a fallback, a refused rewrite, a route of the model's that was not taken. */
  readonly notes: ReadonlyArray<string>;
  /** The side call, if one was made. A failed one may be billed too. */
  readonly call?: { readonly model: string; readonly usage?: Usage | undefined } | undefined;
  readonly latencyMs: number;
}

type Choice = Weighed & Pick<Brief, "by" | "fallback" | "call">;

/** A longer request is mostly a paste: sending it twice costs more than a better route could save. */
const MODEL_PROMPT_CHARS = 16_000;
const HISTORY_TURNS = 6;
const HISTORY_TURN_CHARS = 400;
/** Room for a short answer or a rewrite, and for the reasoning that some models count against it. */
const REPLY_TOKENS = 2048;

/** Plain text, since JSON's escapes would hide a secret from redaction. So would a cut, or a pin taken out of its line. */
function inputOf(rules: Spec, { prompt, history = [], mayRewrite }: BriefRequest): string {
  const sectionOf = (tag: string, lines: ReadonlyArray<string>): string => `<${tag}>\n${lines.join("\n")}\n</${tag}>`;
  const turns = history.slice(-HISTORY_TURNS).map((turn) => clip(redact(turn), HISTORY_TURN_CHARS));
  return [
    ...(turns.length > 0 ? [sectionOf("earlier-turns", turns)] : []),
    ...(rules.likelyFiles.length > 0 ? [sectionOf("candidate-files", rules.likelyFiles)] : []),
    ...(mayRewrite && redact(prompt) === prompt
      ? [
          sectionOf(
            "must-keep",
            rules.pins.map((pin) => pin.text),
          ),
        ]
      : []),
    sectionOf("request", [prompt]),
  ].join("\n");
}

function consult(
  read: Read,
  request: BriefRequest,
  files: ReadonlyArray<string>,
  { backend, timeoutMs, reader }: Briefer,
): Effect.Effect<Choice, never, Model> {
  const rules = specOf(request.prompt, read, files);
  const fallBack = (fallback: string, from?: ModelReply | ModelError): Choice => ({
    spec: rules,
    by: "offline",
    fallback,
    notes: [`the ${backend} backend gave no brief (${fallback}), so the offline rules did`],
    call: from && { model: from.model, usage: from.usage },
  });
  if (request.prompt.length > MODEL_PROMPT_CHARS) {
    return Effect.succeed(fallBack(`it is not sent requests over ${MODEL_PROMPT_CHARS} characters`));
  }
  const prompt = inputOf(rules, request);
  return Model.pipe(
    Effect.flatMap((model) =>
      model.complete({ purpose: "brief", system, prompt, schema: OPINION_SCHEMA, maxTokens: REPLY_TOKENS, timeoutMs }),
    ),
    Effect.map((reply): Choice => {
      const opinion = opinionOf(reply.text);
      if (opinion === undefined) return fallBack("its reply was malformed", reply);
      return {
        ...weigh(opinion, read, request, files, reader),
        by: backend,
        call: { model: reply.model, usage: reply.usage },
      };
    }),
    Effect.catchAll((error) => Effect.succeed(fallBack(error.message, error))),
    Effect.catchAllDefect((defect) => Effect.succeed(fallBack(String(defect)))),
  );
}

/** A goal can only be met by work, so a request that comes with one is never answered without the agent. */
const withGoal = (spec: Spec, { checks }: BriefRequest): Spec =>
  spec.route === "answer" && checks !== undefined
    ? { ...spec, route: "act", reason: "it has a goal to meet", answer: undefined }
    : spec;

/** Briefs one request, given the project's files. It cannot fail: whatever goes wrong with a model, the rules decide. */
export const decide = (
  request: BriefRequest,
  files: ReadonlyArray<string>,
  briefer: Briefer,
): Effect.Effect<Brief, never, Model> =>
  Effect.gen(function* () {
    const startMs = yield* Clock.currentTimeMillis;
    const read = briefer.reader.read(request.prompt, (request.history ?? []).length > 0);
    const { spec: proposed, ...choice }: Choice =
      briefer.backend === "offline" || read.isFinal
        ? { spec: specOf(request.prompt, read, files), by: "offline", notes: [] }
        : yield* consult(read, request, files, briefer);
    // With nobody to answer, a question only derails the agent. The spec is built anew, since an intent or a scope that
    // was written for the question must reach neither the agent nor the memory record.
    const guarded =
      proposed.route === "clarify" && request.isAutonomous
        ? specOf(request.prompt, { ...read, route: "act", reason: "nobody is there to answer a question" }, files)
        : proposed;
    const spec = withGoal(guarded, request);
    const addition = additionOf(spec, request);
    const text = addition === "" ? spec.prompt : `${spec.prompt}\n\n${addition}`;
    return { ...spec, ...choice, text, addition, latencyMs: (yield* Clock.currentTimeMillis) - startMs };
  });
