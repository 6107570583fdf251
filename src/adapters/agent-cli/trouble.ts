import * as Duration from "effect/Duration";
import stripAnsi from "strip-ansi";
import type { AgentFailure } from "../../ports/agent.ts";
import { isSuccess, type ShellResult } from "../../ports/shell.ts";
import { type AgentEvent, eventsOfKind, type Trouble } from "./event.ts";

// A number after "cli.js:" is a line of a stack trace, and no status.
// "Not logged in · Please run /login", "unexpected status 401 Unauthorized", "Missing environment variable: `X_API_KEY`"
const LOGIN = /(?<!\w:)\b401\b|unauthori[sz]ed|not logged in|(?:log|sign) ?in again|\/login|authenticat|api[ _]key/i;
// "You’ve hit your usage limit.", "last status: 429 Too Many Requests", "Quota exceeded."
const LIMIT = /(?<!\w:)\b429\b|(?:usage|rate)[ _]limit|hit your [\w -]{0,30}limit|quota exceeded/i;
// "no rollout found for thread id …", "No conversation found with session ID: …"
const NO_THREAD = /no (?:rollout|conversation) found/i;

/** The reason that an agent's own words give, where it has no field for one. */
export const reasonIn = (text: string): AgentFailure | undefined => {
  if (NO_THREAD.test(text)) return "no-thread";
  if (LIMIT.test(text)) return "rate-limit";
  return LOGIN.test(text) ? "login" : undefined;
};

/** Enough of stderr for a usage error or the head of a panic. */
const STDERR_CHARS = 1500;

const lastWordsOf = ({ end, stderr }: ShellResult): Trouble => {
  const words = stripAnsi(stderr.trim().slice(-STDERR_CHARS));
  if (end.kind === "signalled") return { reason: "crash", text: `it was killed by ${end.signal}. ${words}`.trim() };
  const how = end.kind === "exited" && end.code !== 0 ? `it exited with code ${end.code}` : "it ended with no result";
  return { reason: reasonIn(words) ?? "crash", text: `${how}. ${words}`.trim() };
};

/** Why a turn failed, or `undefined` when the agent both said that it finished and exited well. */
export const troubleOf = (
  events: ReadonlyArray<AgentEvent>,
  result: ShellResult,
  timeoutMs: number,
): Trouble | undefined => {
  // A plugin's command, such as a goal's verdict, finishes with no request after a turn has failed. The failure stands.
  const sinceRequest = events.slice(events.findLastIndex(({ kind }) => kind === "request") + 1);
  const last =
    sinceRequest.findLast(({ kind }) => kind === "failed") ??
    events.findLast(({ kind }) => kind === "finished" || kind === "failed");
  const setbacks = eventsOfKind(events, "setback");
  if (last?.kind === "failed") {
    return { ...last, resetsAtMs: last.resetsAtMs ?? setbacks.findLast((it) => it.resetsAtMs)?.resetsAtMs };
  }
  if (result.end.kind === "timed-out") {
    const latest = events.at(-1);
    const cause = latest?.kind === "setback" ? `; its last word was: ${latest.text}` : "";
    return { reason: "timeout", text: `it was stopped after ${Duration.format(Math.round(timeoutMs))}${cause}` };
  }
  return last !== undefined && isSuccess(result) ? undefined : lastWordsOf(result);
};
