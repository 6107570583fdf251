import { estimateTokensOfChars } from "../../domain/token-estimate.ts";
import type { ToolResult } from "../../domain/transcript-event.ts";
import { redact } from "../../readers/secrets/redact.ts";
import type { CacheMiss } from "./cache-miss.ts";
import type { Origin } from "./totals.ts";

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
  /** The compressor would have taken this much off a shell's output. */
  readonly cut: (format: string, chars: number) => void;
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

export const makeFindings = (): Findings => {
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
      if (result.runs.length > 0) shellOutputs = plus(shellOutputs, tokens);
    },
    cut: (format, chars) => saved.add(format, estimateTokensOfChars(chars)),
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
