import type { CommandOutput } from "../../domain/command-output.ts";
import { estimateTokensOfChars } from "../../domain/token-estimate.ts";
import type { ToolResult } from "../../domain/transcript-event.ts";
import { redact } from "../../readers/secrets/redact.ts";
import type { CacheMiss } from "./cache-miss.ts";
import type { Origin } from "./totals.ts";

/** The compressor: what the model would have read in place of this output. */
export type Compress = (run: CommandOutput) => { readonly text: string; readonly format: string };

interface Count {
  readonly count: number;
  readonly tokens: number;
}

/** A total, and the names that weigh most in it. */
export interface Finding extends Count {
  readonly top: ReadonlyArray<Count & { readonly name: string }>;
}

export interface LargeOutput {
  readonly tool: string;
  /** The command, path or pattern of the call, with secrets redacted. */
  readonly subject: string;
  readonly tokens: number;
  readonly project: string;
  readonly threadId: string;
}

/** Tokens here are estimated from characters, but for those of cache breaks, which the API counted. */
export interface FindingsReport {
  readonly largestOutputs: ReadonlyArray<LargeOutput>;
  readonly repeatReads: Finding;
  readonly recaps: Count;
  readonly cacheBreaks: Finding;
  /** `saved` is by output format. */
  readonly compressor: { readonly shellOutputs: Count; readonly saved: Finding };
}

export interface Findings {
  readonly output: (result: ToolResult, origin: Origin) => void;
  readonly repeatRead: (path: string, chars: number) => void;
  readonly recap: (chars: number) => void;
  readonly cacheBreak: (miss: CacheMiss) => void;
  readonly report: () => FindingsReport;
}

const TOP = 10;
/** Enough of a command to know it by. Secrets are looked for in more, so that none is cut in half and missed. */
const SUBJECT_CHARS = 200;
const SEARCHED_CHARS = 10_000;

const NONE: Count = { count: 0, tokens: 0 };
const plus = (sum: Count, tokens: number): Count => ({ count: sum.count + 1, tokens: sum.tokens + tokens });

const makeFinding = () => {
  const names = new Map<string, Count>();
  let total = NONE;
  return {
    add: (name: string, tokens: number): void => {
      total = plus(total, tokens);
      names.set(name, plus(names.get(name) ?? NONE, tokens));
    },
    report: (): Finding => ({
      ...total,
      top: [...names]
        .map(([name, count]) => ({ name, ...count }))
        .sort((a, b) => b.tokens - a.tokens)
        .slice(0, TOP),
    }),
  };
};

const subjectOf = ({ runs, call: { input } }: ToolResult): string => {
  const named = [input.command, input.cmd, input.file_path, input.url, input.pattern, input.query, input.description];
  const subject = runs.map(({ command }) => command).join("; ") || named.find((value) => typeof value === "string");
  return redact((subject ?? "").slice(0, SEARCHED_CHARS)).slice(0, SUBJECT_CHARS);
};

/** The host's preview of an output that it saved, and our own cut, are not the command's output. */
const isCutAlready = (text: string): boolean => text.startsWith("<persisted-output>") || text.includes("\n[trimtab: ");

/** In a thread, each cut also names the file that keeps the whole output. */
const SAVED_PATH_CHARS = 120;

/** Counted against what the model read, which the host may have cut shorter than the output. */
const savingOf = ({ text, runs }: ToolResult, compress: Compress): { chars: number; format: string } | undefined => {
  if (isCutAlready(text)) return undefined;
  const cuts = runs.map((run) => ({ run, ...compress(run) }));
  const made = cuts.filter(({ run, text }) => text !== run.output);
  const before = cuts.reduce((sum, { run }) => sum + run.output.length, 0);
  const after = cuts.reduce((sum, cut) => sum + cut.text.length, made.length * SAVED_PATH_CHARS);
  const chars = Math.min(before, text.length) - after;
  return made[0] && chars > 0 ? { chars, format: made[0].format } : undefined;
};

export const makeFindings = (compress: Compress): Findings => {
  const [repeatReads, cacheBreaks, saved] = [makeFinding(), makeFinding(), makeFinding()];
  let largestOutputs: ReadonlyArray<LargeOutput> = [];
  let shellOutputs = NONE;
  let recaps = NONE;

  return {
    output: (result, { project, id: threadId }) => {
      const tokens = estimateTokensOfChars(result.text.length);
      if (tokens > (largestOutputs[TOP - 1]?.tokens ?? 0)) {
        const output = { tool: result.call.tool, subject: subjectOf(result), tokens, project, threadId };
        largestOutputs = [...largestOutputs, output].sort((a, b) => b.tokens - a.tokens).slice(0, TOP);
      }
      if (result.runs.length === 0) return;
      shellOutputs = plus(shellOutputs, tokens);
      const saving = savingOf(result, compress);
      if (saving) saved.add(saving.format, estimateTokensOfChars(saving.chars));
    },
    repeatRead: (path, chars) => repeatReads.add(path, estimateTokensOfChars(chars)),
    recap: (chars) => {
      recaps = plus(recaps, estimateTokensOfChars(chars));
    },
    cacheBreak: ({ cause, tokens }) => cacheBreaks.add(cause, tokens),
    report: () => ({
      largestOutputs,
      repeatReads: repeatReads.report(),
      recaps,
      cacheBreaks: cacheBreaks.report(),
      compressor: { shellOutputs, saved: saved.report() },
    }),
  };
};
