import type { Message } from "../domain/message.ts";
import { commandOf, requestsOf, typedTextOf } from "../readers/history/history.ts";
import { keptFormOf, type Said, withPrompts } from "../readers/request/said.ts";
import { type PinLists, pinCommandOf } from "./pin-list.ts";
import { pinsInBlock } from "./pins-block.ts";
import { promptsInBlock } from "./prompts-block.ts";
import type { ThreadRecord } from "./thread-record.ts";

const userTextsOf = (messages: ReadonlyArray<Message>): ReadonlyArray<string> =>
  messages.flatMap(({ role, text }) => (role === "user" ? [text] : []));

/** The words after each `/trimtab` that the messages show. */
const commandsIn = (texts: ReadonlyArray<string>): ReadonlyArray<string> =>
  texts.flatMap((text) => /^\/trimtab (.*)/s.exec(commandOf(text) ?? "")?.[1] ?? []);

/** The pins of a thread that has no record: those of its last summary, as the commands since have left them. */
export const pinsOfThread = (messages: ReadonlyArray<Message>): PinLists => {
  const texts = userTextsOf(messages);
  const at = texts.findLastIndex((text) => typedTextOf(text) === "" && text.includes("<trimtab-pins>\n"));
  const after = (lists: PinLists, words: string): PinLists => pinCommandOf(lists, words).lists ?? lists;
  return commandsIn(texts.slice(at + 1)).reduce(after, pinsInBlock(texts[at] ?? ""));
};

/** A rule of version 0.1 is a pin again where the thread still shows the command that made it. */
export const withProvenPins = (lists: PinLists, messages: ReadonlyArray<Message>): PinLists =>
  commandsIn(userTextsOf(messages)).reduce((before, words) => {
    const { lists: after = before, added } = pinCommandOf(before, words);
    return added !== undefined && after.guessed.length < before.guessed.length ? after : before;
  }, lists);

/** A prompt is known again by its opening, which an excerpt keeps. */
const keyOf = (text: string): string => text.replace(/\s/g, "").slice(0, 48);

const lastKnownOf = (texts: ReadonlyArray<string>, known: ReadonlyArray<string>): number => {
  const keys = new Set(known.map(keyOf));
  return texts.findLastIndex((text) => keys.has(keyOf(text)));
};

/** The record's prompts, and then those of the messages that it lacks, as when the thread has run without trimtab. */
export const saidWith = ({ said, isCurrent }: ThreadRecord, messages: ReadonlyArray<Message>): Said => {
  if (isCurrent) {
    const requests = requestsOf(messages);
    const known = said.map(({ text }) => text);
    return withPrompts(said, requests.slice(lastKnownOf(requests.map(keptFormOf), known) + 1));
  }
  const at =
    said.length > 0
      ? -1
      : messages.findLastIndex(({ role, text }) => role === "user" && promptsInBlock(text).length > 0);
  const carried = withPrompts(said, promptsInBlock(messages[at]?.text ?? ""));
  return withPrompts(carried, requestsOf(messages.slice(Math.max(at, 0))));
};

/** The prompts that a rewind to the prompt numbered `standing` has left. One that the messages still hold stays. */
export const unrewoundOf = (
  { said, settled = 0 }: ThreadRecord,
  standing: number,
  messages: ReadonlyArray<Message>,
): Said => {
  const texts = said.map(({ text }) => text);
  const held = lastKnownOf(texts, requestsOf(messages).map(keptFormOf));
  return said.filter(({ number }, at) => at <= held || number <= Math.max(standing, settled));
};
