import { clip } from "../../domain/clip.ts";
import type { CommandOutput } from "../../domain/command-output.ts";
import { callsOf, type Message, type ToolCall } from "../../domain/message.ts";
import { shorten } from "../output/shorten.ts";
import { codexGoalWordsOf, codexPinWordsOf, verbOf } from "../request/goal-verb.ts";
import { redact } from "../secrets/redact.ts";

const SUMMARY = /^(?:This session is being continued from a previous|Another language model started to solve)/;
export const isSummary = (text: string): boolean => SUMMARY.test(text);

const SUMMARY_END = "\n\nIf you need specific details from before compaction";

/** How the messages begin that a host or a plugin wrote in the user's role. */
const NOT_TYPED =
  /^(?:<(?:local-command|bash-(?:input|std)|task-notification|environment_context|user_instructions|turn_aborted|hook_prompt)|\[Request interrupted|Caveat: The messages below|Stop hook feedback|Base directory for this skill|The [\w@-]{1,60} plugin sent a message|# AGENTS\.md instructions)/;

/** What a host or trimtab adds to a message: <system-reminder>…</system-reminder>. A tag left open was only mentioned. */
const INJECTED = /<(system-reminder|trimtab-[a-z-]{1,30})(?:\s[^<>]{0,200})?>(?:(?!<\1)[\s\S])*?<\/\1>/g;

/** These commands steer the host. Any other, such as a skill, states a request. */
const STEERING =
  /^\/(?:compact|clear|trimtab|handoff|model|config|resume|effort|rename|add-dir|export|mcp|plugin)(?:\s|$)/;

/** `/goal` states a request only when it sets a goal. */
const isSteering = (typed: string): boolean => {
  const words = /^\/goal(?:\s|$)/.test(typed) ? typed.slice("/goal".length) : codexGoalWordsOf(typed);
  return words === undefined
    ? STEERING.test(typed) || codexPinWordsOf(typed) !== undefined
    : verbOf(words) !== undefined;
};

/** The text of the first element of that name, or "". */
export const between = (text: string, tag: string): string =>
  text.split(`<${tag}>`, 2)[1]?.split(`</${tag}>`, 1)[0]?.trim() ?? "";

/** The slash command that a message records, with its words. */
export const commandOf = (message: string): string | undefined =>
  message.startsWith("<command-")
    ? `${between(message, "command-name")} ${between(message, "command-args")}`.trim()
    : undefined;

/** What `trimtab run` puts around a prompt: <trimtab-brief>…</trimtab-brief>, on lines of its own. */
const OUR_BLOCK = /^<(trimtab-[a-z]{1,30})>(?:(?!<\1)[\s\S])*?<\/\1>$/gm;

/** What a prompt asks, when it is known that the user typed it. A command that steers the host asks nothing. */
export const requestOf = (prompt: string): string => {
  const text = prompt.replace(OUR_BLOCK, "").trim();
  return isSteering(text) ? "" : text;
};

/** The part of a user's message that the user typed. */
export const typedTextOf = (message: string): string => {
  const text = message.replace(INJECTED, "").trim();
  if (NOT_TYPED.test(text) || SUMMARY.test(text)) return "";
  const command = commandOf(text);
  return command?.includes(" ") === false ? "" : requestOf(command ?? text);
};

const userTextsOf = (messages: ReadonlyArray<Message>): ReadonlyArray<string> =>
  messages.filter(({ role }) => role === "user").map(({ text }) => text);

/** What the user typed, oldest first, without reminders, summaries, command output or trimtab's own text. */
export const requestsOf = (messages: ReadonlyArray<Message>): ReadonlyArray<string> =>
  userTextsOf(messages)
    .map(typedTextOf)
    .filter((text) => text !== "");

/** What stands for the thread's lost start: the last compaction's summary, without the host's words around it. */
export const summaryOf = (messages: ReadonlyArray<Message>): string | undefined =>
  userTextsOf(messages)
    .findLast(isSummary)
    ?.replace(/^.*\n/, "")
    .replace(INJECTED, "")
    .split(SUMMARY_END, 1)[0]
    ?.trim();

/** What the agent said, oldest first, without the host's stand-in for a reply to a command. */
export const repliesOf = (messages: ReadonlyArray<Message>): ReadonlyArray<string> =>
  messages
    .filter(({ role, text }) => role === "assistant" && text.trim() !== "" && text !== "No response requested.")
    .map(({ text }) => text);

/** Whether the agent has yet to do anything in this thread. */
export const isFresh = (messages: ReadonlyArray<Message>): boolean =>
  repliesOf(messages).length + answeredCallsOf(messages).length === 0 && summaryOf(messages) === undefined;

/** Codex runs a command as `bash -lc SCRIPT`. */
export const commandLineOf = (argv: ReadonlyArray<unknown>): string =>
  argv.length === 3 && /^-l?c$/.test(String(argv[1])) ? String(argv[2]) : argv.join(" ");

/** The command line of a shell call, as either host spells it. */
export const shellCommandOf = ({ input }: Pick<ToolCall, "input">): string | undefined => {
  const command = input.command ?? input.cmd;
  if (Array.isArray(command)) return commandLineOf(command);
  return typeof command === "string" ? command : undefined;
};

/** The calls that have been answered, oldest first. */
export const answeredCallsOf = (messages: ReadonlyArray<Message>): ReadonlyArray<ToolCall> =>
  callsOf(messages).filter(({ result }) => result !== undefined);

export const commandOutputOf = (call: ToolCall): CommandOutput => {
  const output = call.result ?? "";
  const code = /^Exit code (\d{1,3})\b/.exec(output)?.[1] ?? 1;
  return {
    command: shellCommandOf(call) ?? `${call.tool} ${JSON.stringify(call.input)}`,
    exitCode: call.isError ? Number(code) : 0,
    output,
  };
};

/** A runner's verdict, for `npm test | tail`, whose exit code is the pipe's. */
const FAILED_VERDICT =
  /\b[1-9]\d{0,5} (?:failed|failing|errors?)\b|^(?:FAILED|FAIL\b|# fail [1-9]|test result: FAILED)/m;
const VERDICT_CHARS = 600;

export const hasFailed = (call: ToolCall): boolean =>
  call.isError ||
  (/[|;]/.test(shellCommandOf(call) ?? "") && FAILED_VERDICT.test((call.result ?? "").slice(-VERDICT_CHARS)));

const MAX_COMMAND_CHARS = 600;

/** `$ command` and its output in at most `maxChars` characters, redacted before they are cut. */
export const transcriptOf = ({ command, exitCode, output }: CommandOutput, maxChars: number): string => {
  const shown = redact(command);
  const head = `$ ${clip(shown, Math.min(MAX_COMMAND_CHARS, Math.floor(maxChars / 3)))}\n`;
  return head + shorten({ command: shown, exitCode, output: redact(output) }, maxChars - head.length).trimEnd();
};
