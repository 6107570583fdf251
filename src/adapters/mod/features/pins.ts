import * as Effect from "effect/Effect";
import { isSummary } from "../../../core/readers/history/history.ts";
import { noteThread } from "../../../core/thread/facts.ts";
import { announce, answerPinCommand, isPinCommand, pinLines } from "../../../core/thread/pin-command.ts";
import { hearPrompt, openThread } from "../../../core/thread/prompt.ts";
import { restate } from "../../../core/thread/summary.ts";
import { Session } from "../../../ports/session.ts";
import type { FeatureOf, Hook } from "../feature.ts";
import { callHost, show } from "../host.ts";
import { isFromUser } from "../origin.ts";
import { isSummaryRow } from "../summary-row.ts";

/** The bad-usage code of the CLI, for `claude -p "/trimtab unpin 9"`. */
const REFUSED_EXIT_CODE = 2;

const hear = (text: string) =>
  Effect.flatMap(hearPrompt(text), ({ pinned, warnings }) => Effect.forEach([...pinned, ...warnings], show));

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
  let opened: string | undefined;
  const open = Effect.gen(function* () {
    const { threadId } = yield* (yield* Session).identity;
    if (opened !== threadId) yield* openThread;
    opened = threadId;
  });

  /** For each loop that is waiting for its summary's row, the text of the messages that the compaction kept. */
  const due = new Map<string | undefined, string>();
  const restateFor = (agentId: string | undefined) =>
    Effect.tap(restate(due.get(agentId) ?? "", agentId === undefined), () => due.delete(agentId));

  const onCommand: Hook<"command.run"> = (event, next) =>
    Effect.gen(function* () {
      yield* open;
      if (event.command === "goal" && isFromUser(event.origin)) yield* hear(event.args);
      if (!isPinCommand(event.command, event.args)) return yield* next(event);
      const { lines, added, isRefused } = yield* answerPinCommand(event.args);
      const text = added === undefined ? undefined : yield* announce(added, !isWorking);
      // During a turn the model would see a command's context only in the next, so the rule goes in at once.
      if (text && isWorking)
        yield* callHost((host) =>
          host.session.append({ message: { type: "user", content: [{ type: "text", text }] } }),
        );
      return {
        text: lines.join("\n\n"),
        isTextDisplayOnly: true as const,
        ...(text && !isWorking && { context: [text] }),
        ...(isRefused && { exitCode: REFUSED_EXIT_CODE }),
      };
    });

  // `session.compact` only looks: a summary changed there stops being one to the host, and in the terminal a changed
  // list hides the row from us.
  const onCompact: Hook<"session.compact"> = (event, next) =>
    Effect.tap(Effect.zipRight(open, next(event)), ({ messages }) => {
      // A summary made ahead of time comes through here again when it is used.
      if (messages === undefined || event.trigger === "precompute") return;
      due.set(event.agentId, messages.flatMap(({ text }) => (isSummary(text) ? [] : [text])).join("\n"));
    });

  const onSummary: Hook<"session.append"> = (event, next) =>
    Effect.gen(function* () {
      yield* open;
      const restated = yield* restateFor(event.agentId);
      if (restated === undefined) return yield* next(event);
      const content = event.message.content.map((part) =>
        typeof part.text === "string" && isSummary(part.text) ? { ...part, text: restated.after(part.text) } : part,
      );
      return yield* next({ ...event, message: { ...event.message, content } });
    });

  const onPrompt: Hook<"prompt.submit"> = (event, next) =>
    Effect.gen(function* () {
      yield* open;
      if (isFromUser(event.origin) && !event.isMeta) yield* hear(event.command?.args ?? event.text);
      // Another plugin that changes the list hides the summary's row too. The block then goes with the next prompt.
      const restated = due.has(undefined) ? yield* restateFor(undefined) : undefined;
      return yield* next(restated ? { ...event, context: [...(event.context ?? []), restated.block] } : event);
    });

  const onSpawn: Hook<"agent.spawn"> = (event, next) =>
    Effect.gen(function* () {
      // A fork starts with the whole conversation.
      const restated = event.fork ? undefined : yield* restate(event.prompt, false);
      return yield* next(restated ? { ...event, prompt: `${event.prompt}\n\n${restated.block}` } : event);
    });

  return {
    name: "pins",
    status: Effect.zipRight(open, pinLines),
    hooks: {
      "session.end": (event, next) => {
        opened = undefined;
        due.clear();
        return Effect.zipRight(noteThread({ pins: [] }), next(event));
      },
      "prompt.submit": onPrompt,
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
      "session.append": (event, next) => (isSummaryRow(event) ? onSummary(event, next) : next(event)),
      "agent.spawn": onSpawn,
    },
  };
};
