import { countOf } from "../../core/domain/count.ts";
import { addUsage, countsOf, NO_USAGE, type Usage } from "../../core/domain/usage.ts";
import type { CacheBreak } from "../../core/measure/cache-break.ts";
import type { CaptureRecord } from "../../core/measure/capture-record.ts";
import { measurementOf } from "../../core/measure/measurement.ts";
import type { Colours } from "../output.ts";
import { pluralOf } from "./bill.ts";

/** Names and excerpts come from the request, and must not drive the terminal. */
export const printable = (text: string): string => text.replace(/\p{Cc}/gu, " ");

const tokensOf = (usage: Usage): string => {
  const { totalInput, uncachedInput, output } = countsOf(usage);
  return `${countOf(totalInput)} input tokens (${countOf(uncachedInput)} uncached), ${countOf(output)} output`;
};

const breakLinesOf = ({ block, change, was, now, charsAfter }: CacheBreak, colours: Colours): ReadonlyArray<string> => [
  colours.yellow(`cache break: ${printable(block)} ${change}; ${countOf(charsAfter)} characters from there on`),
  ...(was === "" ? [] : [`  was ${printable(was)}`]),
  ...(now === "" ? [] : [`  now ${printable(now)}`]),
];

/** One request: its size, what it was billed, and where it broke the cache. */
export const requestLinesOf = (record: CaptureRecord, colours: Colours): string => {
  const { number, model, status, usage, parts, cacheBreak } = record;
  const { total, tools, system, messages } = measurementOf(parts).chars;
  const split = `tools ${countOf(tools)}, system ${countOf(system)}, messages ${countOf(messages)}`;
  const failure = status === undefined ? "no reply" : status >= 300 ? `HTTP ${status}` : undefined;
  return [
    `#${number} ${printable(model)}: ${countOf(total)} characters (${split})`,
    failure ? colours.red(failure) : usage ? tokensOf(usage) : "no usage reported",
    ...(cacheBreak ? breakLinesOf(cacheBreak, colours) : []),
  ].join("\n   ");
};

export const totalsOf = (records: ReadonlyArray<CaptureRecord>): string => {
  const usage = records.reduce((sum, record) => addUsage(sum, record.usage ?? NO_USAGE), NO_USAGE);
  const breaks = records.filter(({ cacheBreak }) => cacheBreak !== undefined).length;
  return `${pluralOf(records.length, "request")}, ${pluralOf(breaks, "cache break")}. The API reported ${tokensOf(usage)}.`;
};

export const captureSummaryOf = (records: ReadonlyArray<CaptureRecord>, saved: number, file: string): string => {
  if (records.length === 0)
    return "No Messages API request or Responses API request reached the proxy. A base URL or a cloud provider in the agent's settings bypasses it.";
  if (saved === 0) return `\n${totalsOf(records)}\nNone could be saved.`;
  const what = saved < records.length ? `Saved only ${countOf(saved)} of them` : "Saved";
  return `\n${totalsOf(records)}\n${what} in ${file}\nFor each part's size, give that file to trimtab measure --from.`;
};
