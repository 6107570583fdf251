import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import * as Either from "effect/Either";
import type { Model } from "../../ports/model.ts";
import { Session, type SessionError } from "../../ports/session.ts";
import type { Shell } from "../../ports/shell.ts";
import type { FailingCheck } from "../domain/command-output.ts";
import type { Message } from "../domain/message.ts";
import { repliesOf, requestsOf, summaryOf, tasksOf } from "../readers/history/history.ts";
import { redact } from "../readers/secrets/redact.ts";
import { changedFiles } from "./changed-files.ts";
import { decisionsOf, lastFailureOf, nextStepsOf, stillFailing, valuesOf } from "./handoff-facts.ts";
import { type Improvement, improvementOf } from "./handoff-improve.ts";
import { type HandoffFacts, noteOf } from "./handoff-note.ts";
import type { Handoff } from "./handoff-store.ts";
import { earlierOf, type ThreadRecord } from "./thread-record.ts";

export interface HandoffRequest {
  readonly pins: ReadonlyArray<string>;
  readonly goal?: string | undefined;
  /** A goal's check. Absent, the last failure among the thread's own commands stands in. */
  readonly failingCheck?: FailingCheck | undefined;
  /** What the thread's messages lack. Its unmet goal stands in for an absent one, while that check still fails. */
  readonly record?: ThreadRecord | undefined;
  /** The next step in the user's words, which outranks any other. */
  readonly nextStep?: string | undefined;
  readonly isAutomatic: boolean;
  /** Present, a model improves the note: the one named, else the backend's own. */
  readonly improveWith?: { readonly model?: string } | undefined;
}

export interface Drafted {
  readonly handoff: Handoff;
  /** Why the model that was asked for did not improve the note. */
  readonly fallback?: string | undefined;
}

const factsOf = (
  request: HandoffRequest,
  messages: ReadonlyArray<Message>,
  requests: ReadonlyArray<string>,
  files: HandoffFacts["files"],
): HandoffFacts => {
  const { first, latest } = tasksOf(requests);
  const { record } = request;
  const check = stillFailing(request.failingCheck ?? record?.unmet?.failingCheck, messages);
  const failure = check ? { ...check, exitCode: 1 } : lastFailureOf(messages, record?.failure);
  const replies = repliesOf(messages);
  const lastReply = replies.at(-1);
  const stated = request.nextStep ? [request.nextStep] : nextStepsOf(messages, lastReply);
  const implied = failure
    ? "Make the failing check pass."
    : lastReply && `None was stated. The last reply: ${lastReply}`;
  return {
    task: first ?? summaryOf(messages),
    latestRequest: latest,
    pins: request.pins,
    goal: request.goal ?? (check && record?.unmet?.goal),
    decisions: decisionsOf(messages, record?.decisions),
    files,
    failure,
    values: valuesOf(requests, replies),
    nextSteps: stated.length > 0 ? stated : [implied || "Start on the task."],
  };
};

const improved = (facts: HandoffFacts, { decisions, nextStep }: Improvement, isStepGiven: boolean): HandoffFacts => ({
  ...facts,
  decisions: [...decisions.filter((decision) => decision !== ""), ...facts.decisions],
  nextSteps: isStepGiven || nextStep === "" ? facts.nextSteps : [nextStep],
});

/** The note for the thread as it stands, or `undefined` while nothing has been asked in it. */
export const draftHandoff = (
  request: HandoffRequest,
): Effect.Effect<Drafted | undefined, SessionError, Session | Shell | Model> =>
  Effect.gen(function* () {
    const session = yield* Session;
    const messages = yield* session.messages;
    const { threadId, project } = yield* session.identity;
    const requests = requestsOf(messages);
    const facts = factsOf(request, messages, requests, yield* changedFiles(project));
    if (facts.task === undefined) return undefined;

    const handoff: Handoff = {
      version: 1,
      project,
      threadId,
      writtenAt: yield* Clock.currentTimeMillis,
      isAutomatic: request.isAutomatic,
      note: noteOf(facts),
      nextStep: request.nextStep ? redact(request.nextStep) : undefined,
      pins: request.pins.map(redact),
      earlier: earlierOf(requests),
    };
    if (request.improveWith === undefined) return { handoff };
    return Either.match(yield* Effect.either(improvementOf(handoff.note, messages, request.improveWith.model)), {
      onLeft: ({ message }) => ({ handoff, fallback: `The model did not improve the note: ${message}.` }),
      onRight: (reply) => ({
        handoff: { ...handoff, note: noteOf(improved(facts, reply, !!request.nextStep)) },
      }),
    });
  });
