import * as Effect from "effect/Effect";
import pinnedNotice from "../../../core/memory/pinned-notice.md";
import { pinsBlockOf, restatementOf } from "../../../core/memory/pins-block.ts";
import { pinsAfter, pinsOfThread } from "../../../core/memory/typed-rules.ts";
import { noteThread, threadFacts } from "../../../core/thread/facts.ts";
import { keepPins, recall, storedRecord } from "../../../core/thread/record.ts";
import { Session } from "../../../ports/session.ts";
import type { FeatureOf, Hook } from "../feature.ts";
import { callHost, show } from "../host.ts";
import { isFromUser } from "../origin.ts";
import { isSummaryRow } from "../summary-row.ts";
import { answerPinCommand, isPinCommand, pinLines } from "./pins-command.ts";
import { countAddition, makeRestating } from "./pins-restating.ts";

/** The bad-usage code of the CLI, for `claude -p "/trimtab unpin 9"`. */
const REFUSED_EXIT_CODE = 2;

const pinTyped = (text: string) =>
  Effect.gen(function* () {
    const change = pinsAfter((yield* recall).pins, text);
    if (change.added.length + change.refused.length === 0) return;
    const first = change.pins.length - change.added.length + 1;
    const pinned = change.added.map((pin, at) => `Pinned (${first + at}) ${pin.replace(/\s+/g, " ")}`);
    for (const line of [...pinned, ...(yield* keepPins(change))]) yield* show(line);
  });

/**
 * Tells the agent of a pin made by command, and gives the command's context. Between turns the model is sent the command
 * line itself, so it has the words. During a turn it would see nothing until the next, so the rule goes in at once.
 */
const announce = (rule: string, isWorking: boolean) =>
  Effect.gen(function* () {
    const text = (isWorking && pinsBlockOf([rule])) || pinnedNotice.trim();
    yield* countAddition(text);
    if (!isWorking) return [text];
    yield* callHost((host) => host.session.append({ message: { type: "user", content: [{ type: "text", text }] } }));
    return [];
  });

export const pinsFeature: FeatureOf = (settings) => {
  if (!settings.pins) {
    const off = { text: "Pins are off: turn on the option `pins`.", isTextDisplayOnly: true as const };
    return {
      name: "pins",
      hooks: {
        "command.run": (event, next) => (isPinCommand(event.command, event.args) ? Effect.succeed(off) : next(event)),
      },
      status: Effect.succeed(["off"]),
    };
  }

  const restating = makeRestating();
  let isWorking = false;
  // `/clear` and `/resume` change the thread with no `session.start`, so every way in opens it first.
  let openThread: string | undefined;
  const open = Effect.gen(function* () {
    const session = yield* Session;
    const { threadId } = yield* session.identity;
    if (openThread === threadId) return;
    const stored = yield* storedRecord;
    const pins = stored?.pins ?? pinsOfThread(yield* session.messages);
    if (stored === undefined && pins.length > 0) yield* keepPins({ pins, added: [], refused: [] });
    yield* noteThread({ pins });
    openThread = threadId;
  });

  const onCommand: Hook<"command.run"> = (event, next) =>
    Effect.gen(function* () {
      yield* open;
      if (event.command === "goal" && isFromUser(event.origin)) yield* pinTyped(event.args);
      if (!isPinCommand(event.command, event.args)) return yield* next(event);
      const { lines, added, isRefused } = yield* answerPinCommand(event.args);
      const context = added === undefined ? [] : yield* announce(added, isWorking);
      return {
        text: lines.join("\n\n"),
        isTextDisplayOnly: true as const,
        ...(context.length > 0 && { context }),
        ...(isRefused && { exitCode: REFUSED_EXIT_CODE }),
      };
    });

  const onSpawn: Hook<"agent.spawn"> = (event, next) =>
    Effect.gen(function* () {
      // A fork starts with the whole conversation.
      const block = event.fork ? undefined : restatementOf(event.prompt, (yield* threadFacts).pins);
      if (block === undefined) return yield* next(event);
      yield* countAddition(block);
      return yield* next({ ...event, prompt: `${event.prompt}\n\n${block}` });
    });

  return {
    name: "pins",
    status: Effect.zipRight(open, pinLines),
    hooks: {
      "session.end": (event, next) => {
        openThread = undefined;
        restating.forget();
        return Effect.zipRight(noteThread({ pins: [] }), next(event));
      },
      "prompt.submit": (event, next) =>
        Effect.gen(function* () {
          yield* open;
          if (isFromUser(event.origin) && !event.isMeta) yield* pinTyped(event.command?.args ?? event.text);
          return yield* restating.onPrompt(event, next);
        }),
      "turn.start": (event, next) => {
        if (event.agentId === undefined) isWorking = true;
        return next(event);
      },
      "turn.complete": (event, next) => {
        if (event.agentId === undefined) isWorking = false;
        return next(event);
      },
      "command.run": onCommand,
      "session.compact": (event, next) => Effect.zipRight(open, restating.onCompact(event, next)),
      "session.append": (event, next) =>
        isSummaryRow(event) ? Effect.zipRight(open, restating.onSummary(event, next)) : next(event),
      "agent.spawn": onSpawn,
    },
  };
};
