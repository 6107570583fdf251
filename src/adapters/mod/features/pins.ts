import * as Effect from "effect/Effect";
import { isSummary } from "../../../core/domain/history.ts";
import pinnedNotice from "../../../core/memory/pinned-notice.md";
import { isPinsBlock, pinsBlockOf, restatementOf, withoutQuotations } from "../../../core/memory/pins-block.ts";
import { pinsAfter, pinsOfThread } from "../../../core/memory/typed-rules.ts";
import { Ledger } from "../../../ports/ledger.ts";
import { Session } from "../../../ports/session.ts";
import type { FeatureOf, Hook } from "../feature.ts";
import { callHost, show } from "../host.ts";
import { isFromUser } from "../origin.ts";
import { noteThread, threadFacts } from "../thread.ts";
import { answerPinCommand, isPinCommand, pinLines } from "./pins-command.ts";
import { keepPins, recall, storedRecord } from "./thread-memory.ts";

/** The bad-usage code of the CLI, for `claude -p "/trimtab unpin 9"`. */
const REFUSED_EXIT_CODE = 2;

const countAddition = (text: string) =>
  Effect.flatMap(Ledger, (ledger) => ledger.record({ kind: "addition", feature: "pins", chars: text.length }));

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

/** What a loop must not forget. The goal is the main loop's alone. */
const standingFor = (agentId: string | undefined) =>
  Effect.map(threadFacts, ({ pins, goal }) => ({ pins, goal: agentId === undefined ? goal?.condition : undefined }));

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

  const onCompact: Hook<"session.compact"> = (event, next) =>
    Effect.gen(function* () {
      // A summary made ahead of time comes through here again when it is used.
      if (event.trigger === "precompute") return yield* next(event);
      yield* open;
      const compacted = yield* next(event);
      if (compacted.messages === undefined) return compacted;
      const kept = compacted.messages.filter(({ role, text }) => role !== "user" || !isPinsBlock(text));
      const { pins, goal } = yield* standingFor(event.agentId);
      const standing = kept.flatMap(({ text }) => (isSummary(text) ? [] : [text])).join("\n");
      const block = restatementOf(standing, pins, goal);
      if (block === undefined)
        return kept.length === compacted.messages.length ? compacted : { ...compacted, messages: kept };
      yield* countAddition(block);
      return { ...compacted, messages: [...kept, { role: "user" as const, text: block, toolUses: [] }] };
    });

  /** The summary can be edited only here: changed in `session.compact`, it would stop being a summary to the host. */
  const onAppend: Hook<"session.append"> = (event, next) =>
    event.door !== "compaction"
      ? next(event)
      : Effect.flatMap(standingFor(event.agentId), ({ pins, goal }) => {
          const content = event.message.content.map((block) =>
            typeof block.text === "string" && isSummary(block.text)
              ? { ...block, text: withoutQuotations(block.text, pins, goal) }
              : block,
          );
          return next({ ...event, message: { ...event.message, content } });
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
        return Effect.zipRight(noteThread({ pins: [] }), next(event));
      },
      "prompt.submit": (event, next) =>
        Effect.gen(function* () {
          yield* open;
          if (isFromUser(event.origin) && !event.isMeta) yield* pinTyped(event.command?.args ?? event.text);
          return yield* next(event);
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
      "session.compact": onCompact,
      "session.append": onAppend,
      "agent.spawn": onSpawn,
    },
  };
};
