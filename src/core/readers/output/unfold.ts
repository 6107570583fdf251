// Part of the guard, so it imports nothing from the formats.
import stripAnsi from "strip-ansi";

export interface Row {
  /** The line as it stands in the text, trimmed. */
  readonly source: string;
  /** The line as it would read alone: with its file's name, and without a wrapper's prefix. */
  readonly text: string;
}

const PREFIX =
  /^(?:npm (?:error|ERR!|verbose stack) ?|#\d+ [\d.]+ |[a-z][\w.-]*\d +\| |[@\w/-]+:(?:test|build|lint|typecheck): |(?:[^\t]+\t[^\t]+\t)?[\d-]{10}T[\d:]+\.\d{7}Z ?)/;
const FILE_NAME = /^(?:[A-Z]:)?(?:[^ :]{1,300}|[^:]{1,300}\.\w{1,8})$/;

/** path:12:5: message, path(12,5): message, path:12:5 - message, path:12:text */
export const PLACED =
  /^(?![^:]*\d\d:\d\d:\d\d)(?=[^:]*(?::\d|\d\):|:[\\/]))((?:[A-Z]:)?[^\s:(][^:]{0,300}?)(?::(\d+)(?::\d+(?=:| -))?(?::| -)|\((\d+),\d+\):)(.*)$/s;

/** `a.c:3:1, b.ts(4,2), c.js 5:1 6:1` */
const placesOf = (list: string): string[] =>
  list.split(", ").flatMap((entry) => {
    const words = entry.split(" ");
    const path = words.slice(0, words.findLastIndex((word) => !/^\d+:\d+$/.test(word)) + 1);
    const positions = words.slice(path.length);
    return positions.length === 0 ? [entry] : positions.map((position) => `${path.join(" ")}:${position}`);
  });

const underHeading = (heading: string, text: string): string[] | undefined => {
  if (/^(?:\d{4}-\d\d-\d\d|\d\d:\d\d:\d\d)/.test(text)) return undefined;
  if (/^\d+[:-]/.test(text)) return [`${heading}${/^\d+:/.test(text) ? ":" : "-"}${text}`];
  if (text.startsWith(":")) return [heading + text];
  const lint = /^ +(\d+:\d+) +((?:error|warning) .*)/.exec(text);
  if (lint) return [`${heading}:${lint[1]}: ${lint[2]}`];
  return /^\[also lines ([\d ]+)/
    .exec(text)?.[1]
    ?.match(/\d+/g)
    ?.map((number) => `${heading}:${number}:`);
};

/** Spells a text out, one statement a row: matches under a file's name, and places listed after a shared message. */
export function* unfold(output: string): Generator<Row> {
  let heading: string | undefined;
  let shown = "";
  for (const row of stripAnsi(output).replace("\uFEFF", "").replaceAll("\r", "\n").split("\n")) {
    const source = row.trim();
    const text = row.trimEnd().slice(PREFIX.exec(row)?.[0].length);
    if (text === "") continue;
    if (text.startsWith("[same at ")) {
      const message = PLACED.exec(shown)?.[4] ?? "";
      for (const place of placesOf(text.slice("[same at ".length, -1))) yield { source, text: `${place}:${message}` };
      continue;
    }
    const spelled = heading === undefined ? undefined : underHeading(heading, text);
    for (const statement of spelled ?? [text]) {
      shown = statement.includes(":") && PLACED.test(statement) ? statement : shown;
      yield { source, text: statement };
    }
    if (spelled || text === "--" || " \t[".includes(text.charAt(0)) || (heading && text.startsWith(`${heading}:`)))
      continue;
    heading = FILE_NAME.test(text) ? text : undefined;
  }
}
