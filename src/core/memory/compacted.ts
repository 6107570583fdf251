import { clip } from "../domain/clip.ts";
import type { Message } from "../domain/message.ts";
import { shorten } from "../readers/output/shorten.ts";
import { redact } from "../readers/secrets/redact.ts";
import { decisionsOf, lastFailureOf, stillFailing } from "./handoff-facts.ts";
import { withPasses } from "./passes.ts";
import type { ThreadRecord } from "./thread-record.ts";

/** More than a note has room for. */
const KEPT = { decisions: 30, decisionChars: 300, failureChars: 2_000 };

/** The record with what a compaction is about to take out of `messages`, redacted and bounded. */
export const compactedInto = (record: ThreadRecord, messages: ReadonlyArray<Message>): ThreadRecord => {
  const failed = lastFailureOf(withPasses(messages, record.passes), record.failure);
  const failure = failed && { ...failed, command: redact(failed.command), output: redact(failed.output) };
  const decisions = decisionsOf(messages, record.decisions).map((it) => clip(it, KEPT.decisionChars));
  return {
    ...record,
    passes: record.passes?.map((pass) => ({ ...pass, isCompacted: true })),
    decisions: [...new Set(decisions)].slice(0, KEPT.decisions),
    failure: failure && {
      ...failure,
      command: clip(failure.command, KEPT.failureChars),
      output: shorten(failure, KEPT.failureChars),
    },
    // The run that shows it to have passed is about to go.
    unmet: stillFailing(record.unmet?.failingCheck, messages) && record.unmet,
  };
};
