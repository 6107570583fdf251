import { clip } from "../domain/clip.ts";
import type { Message } from "../domain/message.ts";
import { requestsOf } from "../readers/history/history.ts";
import { shorten } from "../readers/output/shorten.ts";
import { redact } from "../readers/secrets/redact.ts";
import { decisionsOf, lastFailureOf, stillFailing } from "./handoff-facts.ts";
import { earlierOf, type ThreadRecord, withEarlier } from "./thread-record.ts";

/** More than a note has room for. */
const KEPT = { decisions: 30, decisionChars: 300, failureChars: 2_000 };

/** The record with what a compaction is about to take out of `messages`, redacted and bounded. */
export const compactedInto = (record: ThreadRecord, messages: ReadonlyArray<Message>): ThreadRecord => {
  const thread = withEarlier(record, messages);
  const failed = lastFailureOf(messages, record.failure);
  const failure = failed && { ...failed, command: redact(failed.command), output: redact(failed.output) };
  const decisions = decisionsOf(messages, record.decisions).map((it) => clip(it, KEPT.decisionChars));
  return {
    ...record,
    earlier: earlierOf(requestsOf(thread)),
    decisions: [...new Set(decisions)].slice(0, KEPT.decisions),
    failure: failure && {
      ...failure,
      command: clip(failure.command, KEPT.failureChars),
      output: shorten(failure, KEPT.failureChars),
    },
    // The run that shows it to have passed is about to go.
    unmet: stillFailing(record.unmet?.failingCheck, thread) && record.unmet,
  };
};
