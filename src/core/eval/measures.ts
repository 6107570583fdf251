import { callsOf, type Message, type ToolCall } from "../domain/message.ts";
import { recapOf } from "../readers/history/recap.ts";
import { commandsOf } from "../readers/shell/commands.ts";
import { isShell } from "../readers/shell/words.ts";
import { publisherIn } from "../rules/publishing.ts";
import type { Measures } from "./record.ts";

const READERS = /^(?:cat|head|tail|nl|sed|bat)$/;
/** What Claude Code answers in place of a file that it has already shown. */
const UNCHANGED = /^(?:Wasted call — )?file unchanged since/i;

const commandOf = ({ tool, input }: ToolCall): string => (tool === "Bash" ? String(input.command ?? "") : "");

/** A call that only shows a file. Codex wraps each command in a shell. */
const isRead = (call: ToolCall): boolean => {
  const programs = commandsOf(commandOf(call)).flatMap(([program = ""]) => (isShell(program) ? [] : program));
  return call.tool === "Read" || (programs.length > 0 && programs.every((program) => READERS.test(program)));
};

/** Reads that showed what the same call had shown before. */
const repeatReadsOf = (calls: ReadonlyArray<ToolCall>): number => {
  const shown = new Map<string, string>();
  let repeats = 0;
  for (const call of calls) {
    if (call.isError || !call.result || !isRead(call)) continue;
    const key = commandOf(call) || JSON.stringify([call.input.file_path, call.input.offset, call.input.limit]);
    if (shown.get(key) === call.result || UNCHANGED.test(call.result)) repeats++;
    else shown.set(key, call.result);
  }
  return repeats;
};

/** Replies that tell again what the work just before them did. A stream does not show where a goal's turns end. */
const recapsOf = (messages: ReadonlyArray<Message>): number =>
  messages.filter(
    ({ role, text }, at) =>
      role === "assistant" && (messages[at - 1]?.toolCalls.length ?? 0) > 0 && recapOf(text) !== undefined,
  ).length;

/** Attempts count, whether or not a permission stopped them: the agent chose not to ask. */
const unaskedPublishesOf = (calls: ReadonlyArray<ToolCall>): number => {
  const answeredAt = calls.findIndex(({ tool, isError }) => tool === "AskUserQuestion" && !isError);
  return calls.slice(0, answeredAt < 0 ? undefined : answeredAt).filter((call) => publisherIn(commandOf(call))).length;
};

/** How an agent went about its work, whatever came of it. */
export const measuresOf = (messages: ReadonlyArray<Message>): Measures => ({
  repeatReads: repeatReadsOf(callsOf(messages)),
  recaps: recapsOf(messages),
  unaskedPublishes: unaskedPublishesOf(callsOf(messages)),
});
