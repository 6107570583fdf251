import type { Message } from "../domain/message.ts";
import { requestsOf, typedTextOf } from "../readers/history/history.ts";
import { rulesOf } from "../readers/request/pins.ts";
import { readingOf } from "../readers/request/reading.ts";
import { addPins, type PinChange, ruleKeyOf } from "./pin-list.ts";
import { pinsInBlock } from "./pins-block.ts";

/** "You can edit db/seeds now", "forget the rule about tabs". */
const LIFTS =
  /\b(?:you (?:can|may)(?!'t| ?not| never)|you(?:'re| are) (?:now )?(?:allowed|free) to|feel free to|(?:is|it's|are) (?:now )?(?:ok|okay|fine|allowed)|no longer (?:applies|apply|holds|need|have to)|(?:ignore|forget|disregard|drop|lift|scrap) (?:the|that|my|what i)\b.{0,40}\b(?:rule|said|restriction|constraint|instruction)s?)\b/;

/** Words that any rule might have, so that sharing one shows nothing. */
const COMMON =
  /^(?:never|always|only|must|should|anything|everything|under|without|with|from|into|that|this|them|then|when|before|after|edit|touch|change|modify|make|keep|files?|code|rules?|please|don't)$/;

const subjectsOf = (text: string): ReadonlyArray<string> =>
  (text.toLowerCase().match(/[\p{L}\p{N}_][\p{L}\p{N}_'-]{2,}/gu) ?? []).filter(
    (word) => !COMMON.test(word) && !/^(?:the|and|any|you|can|may|not|now|use|for|are|all|run|add)$/.test(word),
  );

/**
 * A sentence that relaxes a pin is pinned after it, so that a compaction cannot bring back the rule alone. Dropping the
 * rule instead would take a guess at how much of it was lifted.
 */
const amendmentsOf = (text: string, pins: ReadonlyArray<string>): ReadonlyArray<string> => {
  if (pins.length === 0 || !LIFTS.test(text.toLowerCase().replaceAll("’", "'"))) return [];
  const pinned = new Set(pins.flatMap(subjectsOf));
  return readingOf(text)
    .sentences.filter(({ plain }) => LIFTS.test(plain) && !plain.endsWith("?"))
    .map(({ start, end }) => text.slice(start, end))
    .filter((sentence) => subjectsOf(sentence).some((word) => pinned.has(word)));
};

/** Of two pins that disagree the later holds, so one that is typed again must come after those that have since touched on it. */
const withoutOvertaken = (pins: ReadonlyArray<string>, typed: ReadonlyArray<string>): ReadonlyArray<string> => {
  const keys = new Set(typed.map(ruleKeyOf));
  const isTyped = (pin: string): boolean => keys.has(ruleKeyOf(pin));
  return pins.filter((pin, at) => {
    if (!isTyped(pin)) return true;
    const since = new Set(pins.slice(at + 1).flatMap((later) => (isTyped(later) ? [] : subjectsOf(later))));
    return !subjectsOf(pin).some((word) => since.has(word));
  });
};

/** The list after one prompt: its standing rules, and what it says to relax earlier ones. */
export const pinsAfter = (pins: ReadonlyArray<string>, prompt: string): PinChange => {
  const typed = typedTextOf(prompt);
  const amendments = amendmentsOf(typed, pins);
  const rules = rulesOf(typed).filter((rule) => !amendments.some((sentence) => sentence.includes(rule)));
  const stated = [...amendments, ...rules];
  return addPins(withoutOvertaken(pins, stated), stated);
};

/** The pins of a thread that has no record: those of its last compaction, and those typed since. */
export const pinsOfThread = (messages: ReadonlyArray<Message>): ReadonlyArray<string> => {
  const restated = messages.flatMap(({ role, text }) =>
    role === "user" && typedTextOf(text) === "" ? pinsInBlock(text) : [],
  );
  return requestsOf(messages).reduce((pins, request) => pinsAfter(pins, request).pins, addPins([], restated).pins);
};
