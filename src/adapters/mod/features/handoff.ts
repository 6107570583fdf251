import * as Effect from "effect/Effect";
import { draftHandoff, type HandoffRequest } from "../../../core/memory/handoff.ts";
import {
  dropHandoff,
  HANDOFF_DAYS,
  type Handoff,
  handoffBlockOf,
  saveHandoff,
  takeHandoff,
  waitingHandoff,
} from "../../../core/memory/handoff-store.ts";
import { addPins } from "../../../core/memory/pin-list.ts";
import { isFresh } from "../../../core/readers/history/history.ts";
import { threadFacts } from "../../../core/thread/facts.ts";
import { inWholeThread, keepPins, recall, remember } from "../../../core/thread/record.ts";
import { Ledger } from "../../../ports/ledger.ts";
import { Session } from "../../../ports/session.ts";
import type { FeatureOf, Hook } from "../feature.ts";
import { callHost, Host, show } from "../host.ts";
import { makeFollower } from "../ports/session.ts";
import { isSummaryRow } from "../summary-row.ts";

const identity = Effect.flatMap(Session, (session) => session.identity);

const draft = (request: Pick<HandoffRequest, "isAutomatic" | "nextStep" | "improveWith">) =>
  Effect.gen(function* () {
    const { pins, goal, failingCheck } = yield* threadFacts;
    const known = { pins, goal: goal?.condition, failingCheck };
    return yield* inWholeThread((record) => draftHandoff({ ...request, ...known, record }));
  });

/** The host's estimate of where compaction starts is not free, so it is asked once for each size of window. */
const makeFullness = () => {
  const limits = new Map<number, number>();
  return callHost(async ({ session }) => {
    const { tokens = 0, window } = (await session.usage()).context;
    if (!limits.has(window)) {
      const { breakdown } = (await session.usage({ breakdown: "summary" })).context;
      limits.set(window, breakdown?.autoCompactThreshold ?? window);
    }
    return (100 * tokens) / (limits.get(window) ?? window);
  });
};

export const handoffFeature: FeatureOf = (settings) => {
  const percentFull = makeFullness();
  const follower = makeFollower();
  let hasLooked = false;

  const writeOnRequest = (nextStep: string) =>
    Effect.gen(function* () {
      const improveWith = settings.handoffModel === "" ? undefined : { model: settings.handoffModel };
      const drafted = yield* draft({ isAutomatic: false, nextStep, improveWith });
      if (drafted === undefined) return ["There is nothing to hand off yet."];
      const fate = yield* Effect.match(saveHandoff(drafted.handoff), {
        onSuccess: () =>
          `The next fresh thread in this project gets this note, once, within ${HANDOFF_DAYS} days. \`/clear\` starts one; \`/handoff drop\` discards the note.`,
        onFailure: ({ message }) => `The note was not saved, so copy it from here: ${message}`,
      });
      return ["handoff", drafted.handoff.note, drafted.fallback ?? [], fate].flat();
    });

  const drop = Effect.flatMap(identity, ({ project }) =>
    Effect.map(dropHandoff(project), (wasThere) => [wasThere ? "The note is discarded." : "No note is waiting."]),
  );

  const onCommand: Hook<"command.run"> = (event, next) =>
    event.command !== "handoff"
      ? next(event)
      : Effect.match(/^\s*drop\s*$/i.test(event.args) ? drop : writeOnRequest(event.args.trim()), {
          onSuccess: (lines) => ({ text: lines.join("\n\n"), isTextDisplayOnly: true as const }),
          onFailure: ({ message }) => ({
            text: `No handoff: ${message}`,
            isTextDisplayOnly: true as const,
            exitCode: 1,
          }),
        });

  /** Once this thread has left a note, it keeps that note current for as long as it waits. The user's own stays theirs. */
  const writeIfDue = (isAtLimit: boolean) =>
    Effect.gen(function* () {
      const { project, threadId } = yield* identity;
      const waiting = yield* waitingHandoff(project);
      const own = waiting?.threadId === threadId ? waiting : undefined;
      // What the user asked for in another thread is not written over.
      if (waiting?.isAutomatic === false && own === undefined) return;
      if (!isAtLimit && !own?.isAutomatic && (yield* percentFull) < settings.handoffAtPercent) return;
      const drafted = yield* draft({ isAutomatic: own?.isAutomatic ?? true, nextStep: own?.nextStep });
      if (drafted === undefined) return;
      yield* saveHandoff(drafted.handoff);
      if (!own) yield* show("This thread is near its limit. A handoff note is ready: /clear goes on from it.");
    }).pipe(Effect.catchAll(({ message }) => show(`No handoff note was written: ${message}`)));

  const takeOver = ({ pins, earlier }: Handoff) =>
    Effect.gen(function* () {
      const refusals = settings.pins ? yield* keepPins(addPins(pins, (yield* recall).pins)) : [];
      yield* remember(() => ({ earlier }));
      yield* Effect.forEach(["Picked up the handoff note of an earlier thread.", ...refusals], show);
    });

  const onPrompt: Hook<"prompt.submit"> = (event, next) =>
    Effect.gen(function* () {
      if (hasLooked) return yield* next(event);
      hasLooked = true;
      const isDue = (yield* waitingHandoff((yield* identity).project)) && isFresh(yield* (yield* Session).messages);
      const handoff = isDue ? yield* takeHandoff(yield* identity, settings.handoff) : undefined;
      if (handoff === undefined) return yield* next(event);

      const block = handoffBlockOf(handoff);
      yield* takeOver(handoff);
      const entered = yield* next({ ...event, context: [...(event.context ?? []), block] });
      if (entered.drop === undefined) {
        yield* (yield* Ledger).record({ kind: "addition", feature: "handoff", chars: block.length });
      } else {
        hasLooked = false;
        yield* saveHandoff(handoff);
      }
      return entered;
    });

  const onCompact: Hook<"session.compact"> = (event, next) =>
    event.agentId === undefined && event.trigger === "auto"
      ? Effect.zipRight(writeIfDue(true), next(event))
      : next(event);

  const onAppend: Hook<"session.append"> = (event, next) => {
    if (event.agentId === undefined && isSummaryRow(event)) follower.forget();
    return next(event);
  };

  const onTurnEnd: Hook<"turn.complete"> = (event, next) =>
    Effect.gen(function* () {
      if (event.agentId === undefined)
        yield* Effect.provideService(writeIfDue(false), Session, follower.sessionOf(yield* Host));
      return yield* next(event);
    });

  return {
    name: "handoff",
    status: Effect.gen(function* () {
      const waiting = yield* waitingHandoff((yield* identity).project);
      const mode = settings.handoff ? `on, at ${settings.handoffAtPercent}% of the context` : "only by `/handoff`";
      return [waiting && (settings.handoff || !waiting.isAutomatic) ? `${mode}; a note is waiting` : mode];
    }),
    hooks: {
      "session.start": (event, next) =>
        callHost((host) =>
          host.command.register({
            name: "handoff",
            description: "Write a note that the next fresh thread picks up",
            argumentHint: "[next step | drop]",
          }),
        ).pipe(Effect.zipRight(next(event))),
      "session.end": (event, next) => {
        hasLooked = false;
        follower.forget();
        return next(event);
      },
      "command.run": onCommand,
      "prompt.submit": onPrompt,
      ...(settings.handoff && { "session.compact": onCompact, "session.append": onAppend, "turn.complete": onTurnEnd }),
    },
  };
};
