import { clip } from "../domain/clip.ts";
import type { CommandOutput, FailingCheck } from "../domain/command-output.ts";
import type { Message, ToolCall } from "../domain/message.ts";
import {
  answeredCallsOf,
  commandOutputOf,
  hasFailed,
  requestsOf,
  summaryOf,
  transcriptOf,
} from "../readers/history/history.ts";
import { type Said, sectionsOf, withPrompts } from "../readers/request/said.ts";
import { redact } from "../readers/secrets/redact.ts";
import { excerptOf, type SourceFile } from "./excerpt.ts";

export interface Situation {
  readonly question: string;
  readonly messages: ReadonlyArray<Message>;
  /** The user's prompts. Absent, those among the messages. */
  readonly said?: Said | undefined;
  /** More of the user's words, under an introduction of their own. */
  readonly background?: string | undefined;
  readonly pins: ReadonlyArray<string>;
  readonly goal?: string | undefined;
  readonly failingCheck?: FailingCheck | undefined;
  readonly files: ReadonlyArray<SourceFile>;
}

/**
 * The most that each part takes of the room left when its turn comes. What one leaves unused passes on, and recent
 * results take the rest, so a long question or task never crowds out the error or the last result.
 */
const SHARE = {
  question: 0.2,
  prompts: 0.42,
  background: 0.4,
  goal: 0.1,
  summary: 0.15,
  files: 0.6,
  error: 0.45,
  result: 0.6,
};
/** With less room than this, an older result would be all cut marks. */
const MIN_RESULT_CHARS = 300;

/** Calls that say nothing of the work. */
const BOOKKEEPING = /^(?:ToolSearch|TodoWrite|Task(?:Create|Update|List|Get)|update_plan)$/;
const isAdvice = ({ tool }: ToolCall): boolean => /(?:^|_)advise$/.test(tool);

/** Text that fits the room it is given. Each redacts before it cuts: half a secret is no longer recognised. */
type Fit = (maxChars: number) => string;

/** Its length as it is sent, with JSON's escapes, which can double it. */
const sizeOf = (text: string): number => JSON.stringify(text).length - 2;

/** Each try shrinks the text by the share that its escapes took, and a little more. */
const fitted = (fit: Fit, maxSize: number, maxChars = maxSize): string => {
  if (maxChars <= 0) return "";
  const text = fit(maxChars);
  const size = sizeOf(text);
  return size <= maxSize
    ? text
    : fitted(fit, maxSize, Math.floor((0.97 * Math.min(text.length, maxChars) * maxSize) / size));
};

const prose = (text: string | undefined): Fit => {
  const redacted = redact(text ?? "");
  return (maxChars) => clip(redacted, maxChars);
};

const transcript =
  (outcome: CommandOutput): Fit =>
  (maxChars) =>
    transcriptOf(outcome, maxChars);

const errorTitleOf = (error: ToolCall, calls: ReadonlyArray<ToolCall>): string => {
  const { command } = commandOutputOf(error);
  const hasPassed = calls.slice(calls.lastIndexOf(error) + 1).some((call) => commandOutputOf(call).command === command);
  return hasPassed ? "Latest error (the same command has passed since)" : "Latest error";
};

/** What the advisor reads, in at most `budget` characters of JSON. Pins are never cut, so they must fit well within it. */
export const contextOf = (situation: Situation, budget: number): string => {
  const { messages, failingCheck, files } = situation;
  let room = budget;
  const section = (title: string, share: number, fit: Fit): string => {
    const wrap = (body: string): string => `## ${title}\n${body}\n\n`;
    const body = fitted(fit, Math.floor(room * share) - sizeOf(wrap("")));
    if (body === "") return "";
    room -= sizeOf(wrap(body));
    return wrap(body);
  };

  const said = situation.said ?? withPrompts([], requestsOf(messages));
  const rules = section("The user's rules", 1, prose(situation.pins.map((pin) => `- ${pin}`).join("\n")));
  const question = section("Question", SHARE.question, prose(situation.question));
  const task = [
    section("Task", SHARE.prompts, (maxChars) => sectionsOf(said, maxChars, "The user's latest request")),
    section("From the user", SHARE.background, prose(situation.background)),
    section("Goal", SHARE.goal, prose(situation.goal)),
    section("Earlier work", SHARE.summary, prose(summaryOf(messages))),
  ];

  const calls = answeredCallsOf(messages).filter((call) => !BOOKKEEPING.test(call.tool) && !isAdvice(call));
  const failed = calls.findLast(hasFailed);
  const focus = [situation.question, failingCheck?.output, failed?.result].join("\n");
  const roomAfterFiles = room * (1 - SHARE.files);
  const sources = files.map((file, at) =>
    section(`File ${file.path}`, (1 - roomAfterFiles / room) / (files.length - at), (maxChars) =>
      excerptOf({ ...file, text: redact(file.text) }, focus, maxChars),
    ),
  );
  const errors = [
    failingCheck && section("Failing check", SHARE.error, transcript({ ...failingCheck, exitCode: 1 })),
    failed && section(errorTitleOf(failed, calls), SHARE.error, transcript(commandOutputOf(failed))),
  ];

  const results: Array<string> = [];
  for (const [age, call] of calls.toReversed().entries()) {
    if (room < MIN_RESULT_CHARS) break;
    if (call === failed) continue;
    const share = age === calls.length - 1 || room * (1 - SHARE.result) < MIN_RESULT_CHARS ? 1 : SHARE.result;
    const shown = section(age === 0 ? "Last call" : `${age + 1} calls ago`, share, transcript(commandOutputOf(call)));
    if (shown === "") break;
    results.push(shown);
  }
  return [...task, rules, ...sources, ...errors, ...results, question].join("").trimEnd();
};
