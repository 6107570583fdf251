import * as Effect from "effect/Effect";
import { answerHandoff, handoffStatus, pickUpNote, writeNoteIfDue } from "../../../core/thread/handoff.ts";
import { Session } from "../../../ports/session.ts";
import type { FeatureOf, Hook } from "../feature.ts";
import { callHost, Host, show } from "../host.ts";
import { makeFollower } from "../ports/session.ts";
import { isSummaryRow } from "../summary-row.ts";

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

  const onCommand: Hook<"command.run"> = (event, next) =>
    event.command !== "handoff"
      ? next(event)
      : Effect.match(answerHandoff(event.args, settings), {
          onSuccess: (lines) => ({ text: lines.join("\n\n"), isTextDisplayOnly: true as const }),
          onFailure: ({ message }) => ({
            text: `No handoff: ${message}`,
            isTextDisplayOnly: true as const,
            exitCode: 1,
          }),
        });

  const writeIfDue = (isAtLimit: boolean) =>
    Effect.flatMap(writeNoteIfDue(isAtLimit ? Effect.succeed(100) : percentFull, settings), Effect.forEach(show));

  const onPrompt: Hook<"prompt.submit"> = (event, next) =>
    Effect.gen(function* () {
      if (hasLooked) return yield* next(event);
      hasLooked = true;
      const note = yield* pickUpNote(settings);
      if (note === undefined) return yield* next(event);
      yield* Effect.forEach(note.lines, show);
      const entered = yield* next({ ...event, context: [...(event.context ?? []), note.block] });
      hasLooked = entered.drop === undefined;
      yield* hasLooked ? note.count : note.putBack;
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
    status: handoffStatus(settings),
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
