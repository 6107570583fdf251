import type { CommandOutput, FailingCheck } from "../domain/command-output.ts";
import { callsOf, type Message } from "../domain/message.ts";
import { answeredCallsOf, commandOutputOf, hasFailed, requestsOf, shellCommandOf } from "../readers/history/history.ts";
import { pinsOf } from "../readers/request/pins.ts";
import { readingOf } from "../readers/request/reading.ts";
import { redact } from "../readers/secrets/redact.ts";
import { remembering } from "./remembering.ts";

/** How far back a note looks. It keeps the time flat in a thread of any length. */
const READ = { requests: 300, replies: 60, charsEach: 20_000 };

/** Redacted first: a sentence cut from around a secret may have lost the name that gives it away. */
const sentencesOf = remembering((whole): ReadonlyArray<string> => {
  const text = redact(whole).slice(0, READ.charsEach);
  return readingOf(text).sentences.map(({ start, end }) => text.slice(start, end).replace(/\s+/g, " "));
});

const DECISION =
  /\b(?:decid(?:ed|e to)|decision|chose|opted|settled on|(?:go|going|went) with|(?:we|i)(?:['’]ll| will) (?:use|keep|store|put)|let['’]s (?:use|keep)|instead of|rather than|switch(?:ed|ing) to|ruled out|root cause|the (?:cause|bug|problem|fix) (?:is|was)|turns out|(?:did|does|will)(?: not|n['’]t) work)\b/i;

const isDecisive = remembering((text) => DECISION.test(text));

/** What was chosen, found or ruled out, by either side, newest first. `earlier` is from before the last compaction. */
export const decisionsOf = (
  messages: ReadonlyArray<Message>,
  earlier: ReadonlyArray<string> = [],
): ReadonlyArray<string> => {
  const said = messages.flatMap((message) => [
    ...(message.role === "user" ? requestsOf([message]) : [message.text])
      .filter(isDecisive)
      .map((text) => ({ text, isAnswer: false })),
    ...message.toolCalls
      .filter(({ tool, isError }) => tool === "AskUserQuestion" && !isError)
      .map(({ result = "" }) => ({ text: result, isAnswer: true })),
  ]);
  const known = new Set(earlier);
  return said
    .slice(-READ.replies)
    .flatMap(({ text, isAnswer }) =>
      isAnswer
        ? (redact(text).match(/"[^"]{1,300}"="[^"]{1,300}"/g) ?? [])
        : sentencesOf(text).filter((sentence) => isDecisive(sentence) && !sentence.endsWith("?")),
    )
    .filter((decision) => !known.has(decision))
    .reverse()
    .concat(earlier);
};

/** Lower is kept first: a value, then any other number, then a command, path or name. */
const valueRankOf = (sentence: string): number | undefined => {
  const kinds = pinsOf(sentence).map(({ kind }) => kind);
  if (kinds.includes("value")) return 0;
  if (/\d\d/.test(sentence)) return 1;
  return kinds.some((kind) => kind !== "rule") ? 2 : undefined;
};

/** A text's sentences, each with its rank and with its shape, which is the same whatever its numbers are. */
const statementsOf = remembering((text) =>
  sentencesOf(text).map((sentence) => ({
    sentence,
    shape: sentence.replace(/\d+/g, "0"),
    rank: valueRankOf(sentence),
  })),
);

/** The agent's own numbers count for less than anything that the user gave. */
const REPLY_RANK = 3;

/** The sentences that give exact values, since a bare `8443` says nothing. The most telling come first. */
export const valuesOf = (requests: ReadonlyArray<string>, replies: ReadonlyArray<string>): ReadonlyArray<string> => {
  const shapes = new Map<string, number>();
  const ranked = (texts: ReadonlyArray<string>, worst: number, offset: number) =>
    texts
      .flatMap(statementsOf)
      .reverse()
      .flatMap(({ sentence, shape, rank }) => {
        // "Now do step 12" two hundred times must not crowd out the one port number.
        const repeats = shapes.get(shape) ?? 0;
        shapes.set(shape, repeats + 1);
        return rank === undefined || rank > worst ? [] : [{ sentence, rank: rank + offset + repeats }];
      });
  return [...ranked(requests.slice(-READ.requests), 2, 0), ...ranked(replies.slice(-READ.replies), 1, REPLY_RANK)]
    .sort((a, b) => a.rank - b.rank)
    .map(({ sentence }) => sentence);
};

/** A command that tests, builds or lints, as opposed to one that looks around. */
const CHECK =
  /(?:\b|_)(?:tests?|spec|check|lint|build|verify|typecheck|pytest|unittest|jest|vitest|mocha|rspec|tsc|eslint|biome|ruff|mypy|clippy|vet|make|mvn|gradlew?|tox|ci)(?:\b|_)/;
const LOOKS_AROUND = /^(?:cd \S+ && )?(?:ls|cat|grep|rg|find|which|head|tail|sed|diff|git|stat|test|mkdir|rm|cp|mv)\s/;

/** `npm test 2>&1 | tail -20` is the check `npm test`. It is redacted, as a stored one is. */
const checkOf = remembering((command) => redact((command.split(/ 2>&1| \| /, 1)[0] ?? "").trim()));

/**
 * The last check that failed and has not passed since; failing that, any other such command that does some work.
 * `earlier` is the one from before these messages.
 */
export const lastFailureOf = (messages: ReadonlyArray<Message>, earlier?: CommandOutput): CommandOutput | undefined => {
  const passed = new Set<string>();
  let other: CommandOutput | undefined;
  for (const call of answeredCallsOf(messages).toReversed()) {
    const command = shellCommandOf(call);
    if (command === undefined || LOOKS_AROUND.test(command) || passed.has(checkOf(command))) continue;
    if (!hasFailed(call)) passed.add(checkOf(command));
    // An error with no exit code is a refusal: the command did not run.
    else if (call.isError && !call.result?.startsWith("Exit code")) continue;
    else if (CHECK.test(command)) return commandOutputOf(call);
    else other ??= commandOutputOf(call);
  }
  if (earlier === undefined || passed.has(checkOf(earlier.command))) return other;
  return CHECK.test(earlier.command) ? earlier : (other ?? earlier);
};

/** A goal's failing check, unless the user has taken over since and the agent's own last run of it passed. */
export const stillFailing = (
  check: FailingCheck | undefined,
  messages: ReadonlyArray<Message>,
): FailingCheck | undefined => {
  if (check === undefined) return undefined;
  const since = messages.slice(messages.findLastIndex(({ text }) => text.includes("<trimtab-goal>")) + 1);
  const takenOver = since.findIndex((message) => requestsOf([message]).length > 0);
  const run = answeredCallsOf(takenOver < 0 ? [] : since.slice(takenOver)).findLast(
    (call) => checkOf(shellCommandOf(call) ?? "") === checkOf(check.command),
  );
  return run === undefined || hasFailed(run) ? check : undefined;
};

const openItemsOf = (messages: ReadonlyArray<Message>): ReadonlyArray<string> => {
  const list = callsOf(messages).findLast(({ tool }) => /^(?:TodoWrite|update_plan)$/.test(tool));
  const items = list?.input.todos ?? list?.input.plan;
  return (Array.isArray(items) ? items : [])
    .filter((item) => item?.status !== "completed")
    .map((item) => item?.content ?? item?.step)
    .filter((text) => typeof text === "string");
};

const NEXT = /\b(?:next|remain(?:s|ing)|still (?:needs?|have|has|to)|left to|to-?do|not yet)\b/i;

/** The agent's open to-do items, else what its last reply says is left. */
export const nextStepsOf = (messages: ReadonlyArray<Message>, lastReply = ""): ReadonlyArray<string> => {
  const open = openItemsOf(messages);
  if (open.length > 0) return open;
  const sentences = sentencesOf(lastReply);
  const from = sentences.findIndex((sentence) => NEXT.test(sentence));
  return from < 0 ? [] : [sentences.slice(from).join(" ")];
};
