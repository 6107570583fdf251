import { clip } from "../domain/clip.ts";
import type { Piece } from "./history.ts";
import { leaningOf, savedNameIn } from "./pointer.ts";

export interface Call {
  readonly id: string;
  readonly tool: string;
  readonly input: unknown;
}

/** A pointer with its path is about 110 characters, and dense in tokens. Below this it would save next to nothing. */
export const MIN_PIECE_CHARS = 250;

/** A full-size image is about 1,500 tokens. */
export const IMAGE_CHARS = 6000;

const LABEL_CHARS = 80;

/**
 * Their results are subagents' reports, the user's own answers, an approved plan or advice, or they keep a tool or a
 * skill loaded. Both hosts' names are here.
 */
const KEPT_TOOLS = new Set(
  `Agent Task TaskOutput SendMessage Workflow AskUserQuestion EnterPlanMode ExitPlanMode Skill ToolSearch
  mcp__trimtab__advise spawn_agent wait_agent close_agent request_user_input tool_search`.split(/\s+/),
);

/** Only these calls' inputs are the agent's words to the user. */
const PROSE_TOOLS = new Set(["AskUserQuestion", "ExitPlanMode", "SendUserMessage"]);

const subjectOf = (input: unknown): string => {
  if (typeof input !== "object" || input === null) return String(input ?? "");
  const fields = input as Readonly<Record<string, unknown>>;
  const subject = fields.file_path ?? fields.command ?? fields.cmd ?? Object.values(fields)[0];
  return typeof subject === "string" ? subject : "";
};

/** One short line. A path is known by its end. */
export const labelOf = ({ tool, input }: Call): string => {
  const subject = subjectOf(input);
  const short = /^\/\S+$/.test(subject) ? subject.split("/").slice(-3).join("/") : clip(subject, LABEL_CHARS);
  return `${tool} ${short.replace(/\s+/g, " ")}`.trim();
};

export const wordsOf = (chars: number, text?: string): Piece => ({ kind: "words", id: "", chars, text });

/** Gives `value` with each text in it, however deep, passed through `change`. A text's id is `id`, then its keys. */
export const mapTexts = (value: unknown, id: string, change: (text: string, id: string) => string): unknown => {
  if (typeof value === "string") return change(value, id);
  if (typeof value !== "object" || value === null) return value;
  const entries = Object.entries(value).map(([key, it]) => [key, mapTexts(it, `${id}/${key}`, change)] as const);
  return Array.isArray(value) ? entries.map(([, it]) => it) : Object.fromEntries(entries);
};

/** A call's long texts, each a piece of its own, and the rest as words. A host that keeps its inputs needs only words. */
export const inputPiecesOf = (call: Call): ReadonlyArray<Piece> => {
  const pieces: Array<Piece> = [];
  let rest = call.tool.length;
  mapTexts(call.input, call.id, (text, id) => {
    if (text.length < MIN_PIECE_CHARS || PROSE_TOOLS.has(call.tool)) rest += text.length;
    else pieces.push({ kind: "input", id, chars: text.length, text, call: call.id, label: labelOf(call) });
    return text;
  });
  return [wordsOf(rest), ...pieces];
};

/** The name of the saved file that a call reads, if it follows a pointer. */
export const followedNameOf = ({ input }: Pick<Call, "input">): string | undefined =>
  savedNameIn(JSON.stringify(input) ?? "");

/** A result with several texts has a piece for each: give the later ones ids of their own. */
export const resultPieceOf = (call: Call, text: string, isFailure: boolean, id: string = call.id): Piece => ({
  kind: "result",
  id,
  chars: text.length,
  text,
  call: call.id,
  label: labelOf(call),
  isKept: KEPT_TOOLS.has(call.tool),
  isFailure,
  follows: text.length < MIN_PIECE_CHARS ? undefined : followedNameOf(call),
  ...leaningOf(text),
});

/** One Read may not give back more than this, so a longer result is kept. */
const MAX_READ_CHARS = 150_000;

/**
 * Claude Code may end a result with its reminders, and with what the user typed meanwhile: those are no part of the piece.
 * Any error but a command's own may be a refusal, in the user's words or in those of their hooks, and is kept.
 */
export const claudeResultPieceOf = (call: Call, text: string, isError: boolean, id?: string): Piece => {
  const end = text.startsWith("<system-reminder>") ? 0 : text.indexOf("\n<system-reminder>");
  const isFailure = isError && text.startsWith("Exit code ");
  const piece = resultPieceOf(call, end < 0 ? text : text.slice(0, end).trimEnd(), isFailure, id);
  return (isError && !isFailure) || text.length > MAX_READ_CHARS ? { ...piece, isKept: true } : piece;
};
