import * as Effect from "effect/Effect";
import { isSummary } from "../../../core/readers/history/history.ts";
import { announce, answerPinCommand, PINS_OFF, pinLines } from "../../../core/thread/pin-command.ts";
import { restate } from "../../../core/thread/summary.ts";
import type { FeatureOf, Hook } from "../feature.ts";
import { callHost } from "../host.ts";
import { isSummaryRow } from "../summary-row.ts";

/** The bad-usage code of the CLI, for `claude -p "/trimtab unpin 9"`. */
const REFUSED_EXIT_CODE = 2;

export const isPinCommand = (command: string, args: string): boolean =>
  command === "trimtab" && /^\s*(?:un)?pin\b/i.test(args);

/** A command's text is Markdown, and a pin must show the characters that were typed. */
const shownOf = (line: string): string => line.replace(/[\\`*_<[~]/g, "\\$&");

export const pinsFeature: FeatureOf = (settings) => {
  if (!settings.pins) {
    const off = { text: PINS_OFF, isTextDisplayOnly: true as const };
    return {
      name: "pins",
      hooks: {
        "command.run": (event, next) => (isPinCommand(event.command, event.args) ? Effect.succeed(off) : next(event)),
      },
      status: Effect.succeed(["off"]),
    };
  }

  let isWorking = false;
  /** For each loop that is waiting for its summary's row, the messages that the compaction kept. */
  const due = new Map<string | undefined, ReadonlyArray<string>>();
  const restateFor = (agentId: string | undefined) =>
    Effect.tap(restate({ isSubagent: agentId !== undefined, held: due.get(agentId) }), () => due.delete(agentId));

  const onCommand: Hook<"command.run"> = (event, next) =>
    Effect.gen(function* () {
      if (!isPinCommand(event.command, event.args)) return yield* next(event);
      const { lines, added, isRefused } = yield* answerPinCommand(event.args, "/trimtab");
      const text = added === undefined ? undefined : yield* announce(added, !isWorking);
      // During a turn the model would see a command's context only in the next, so the rule goes in at once.
      if (text && isWorking)
        yield* callHost((host) =>
          host.session.append({ message: { type: "user", content: [{ type: "text", text }] } }),
        );
      return {
        text: lines.map(shownOf).join("\n\n"),
        isTextDisplayOnly: true as const,
        ...(text && !isWorking && { context: [text] }),
        ...(isRefused && { exitCode: REFUSED_EXIT_CODE }),
      };
    });

  // `session.compact` only looks: a summary changed there stops being one to the host, and in the terminal a changed
  // list hides the row from us.
  const onCompact: Hook<"session.compact"> = (event, next) =>
    Effect.tap(next(event), ({ messages }) => {
      // A summary made ahead of time comes through here again when it is used.
      if (messages === undefined || event.trigger === "precompute") return;
      due.set(
        event.agentId,
        messages.flatMap(({ role, text }) => (role !== "user" || isSummary(text) ? [] : [text])),
      );
    });

  const onSummary: Hook<"session.append"> = (event, next) =>
    Effect.flatMap(restateFor(event.agentId), (restated) => {
      if (restated === undefined) return next(event);
      const content = event.message.content.map((part) =>
        typeof part.text === "string" && isSummary(part.text) ? { ...part, text: restated.after(part.text) } : part,
      );
      return next({ ...event, message: { ...event.message, content } });
    });

  // Another plugin that changes the list hides the summary's row too. The block then goes with the next prompt.
  const onPrompt: Hook<"prompt.submit"> = (event, next) =>
    due.has(undefined)
      ? Effect.flatMap(restateFor(undefined), (restated) =>
          next(restated ? { ...event, context: [...(event.context ?? []), restated.text] } : event),
        )
      : next(event);

  // A fork starts with the whole conversation.
  const onSpawn: Hook<"agent.spawn"> = (event, next) =>
    event.fork
      ? next(event)
      : Effect.flatMap(restate({ isSubagent: true, held: [event.prompt] }), (restated) =>
          next(restated ? { ...event, prompt: `${event.prompt}\n\n${restated.text}` } : event),
        );

  return {
    name: "pins",
    status: Effect.map(pinLines, (lines) => lines.map(shownOf)),
    hooks: {
      "session.end": (event, next) => {
        due.clear();
        return next(event);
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
