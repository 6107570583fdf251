import { opensWithAlarm } from "../alarm.ts";
import type { Format } from "../format.ts";
import type { Intent } from "../intent.ts";
import { cut, fix, type Line, note, wellFormed } from "../line.ts";

const NUMBERED = /^((?:[A-Z]:)?[^\s:[][^:]{0,300}):\d+:/;
const UNNUMBERED = /^((?:[A-Z]:)?[^\s:[]{1,300}):(?!:)/;
const LOOKS_LIKE_A_FILE = /^\S*[a-z]\S*$|\.\w{1,8}$/i;
// Without a search in the command, "a.c:3:1: error" and "a.py:3: in f" are some other tool's lines.
const CERTAIN_MATCH = /^[^\s:]{1,300}\.[A-Za-z]\w{0,7}:\d+:(?!\d+(?::| -)| \S| {3}required|$)/;
// `make | grep error` finds diagnostics, whose places stay in one piece.
const DIAGNOSTIC = /^[^:]+:\d+(?::\d+)?: (?:fatal error|error|warning|note)\b/;
const MIN_UNHINTED_MATCHES = 10;

/** From this many matches on, a text that was already shown gives only its line number. */
const FLOOD_MATCHES = 150;

/** A longer match is a minified file's line, and is clipped to the part around the word searched for. */
const MAX_MATCH_CHARS = 600;
const CLIP_CHARS = 120;

interface Hit {
  readonly line: Line;
  readonly path: string;
  /** From the separator after the path on. */
  readonly rest: string;
}

/** A context line is `path-12-text`, and a path may hold hyphens itself: only a path that has a match counts. */
const contextPathOf = (text: string, paths: ReadonlySet<string>): string | undefined => {
  for (let at = text.indexOf("-"); at > 0 && at < 300; at = text.indexOf("-", at + 1)) {
    if (paths.has(text.slice(0, at)) && /^-\d+-/.test(text.slice(at))) return text.slice(0, at);
  }
  return undefined;
};

/** Runs of neighbouring lines from one file. */
const filesOf = (lines: readonly Line[], intent: Intent): Hit[][] => {
  const isOpen = (line: Line): boolean =>
    line.fate === "open" && line.text === line.shown && !DIAGNOSTIC.test(line.text);

  const pattern = intent.searches ? NUMBERED : CERTAIN_MATCH;
  const matches = lines.filter((line) => pattern.test(line.text) && isOpen(line));
  const isNumbered = matches.length > lines.length / 20 || !intent.onlySearches;
  if (!intent.searches && matches.length < MIN_UNHINTED_MATCHES) return [];
  const pathOf = (line: Line): string => (isNumbered ? NUMBERED : UNNUMBERED).exec(line.text)?.[1] ?? "";
  const isFile = (path: string): boolean =>
    (isNumbered ? LOOKS_LIKE_A_FILE.test(path) : /[./]/.test(path)) && !/\dT\d\d$/.test(path);
  const paths = new Set([...new Set((isNumbered ? matches : lines).map(pathOf))].filter(isFile));

  const files: Hit[][] = [];
  let current: Hit[] = [];
  for (const line of paths.size > 0 ? lines : []) {
    if (line.text === "--" && isNumbered && current.length > 0) {
      cut(line, "separators");
      continue;
    }
    const path = isOpen(line) ? (contextPathOf(line.text, paths) ?? pathOf(line)) : "";
    // Another command's numbered line would read as this file's, if it came under the heading.
    if (/^(?:\d+[:-]|:)/.test(line.text) && !paths.has(path)) for (const hit of current.splice(0)) files.push([hit]);
    if (current[0]?.path !== path) current = [];
    if (!paths.has(path)) continue;
    if (current.length === 0) files.push(current);
    current.push({ line, path, rest: line.text.slice(path.length) });
  }
  return files;
};

const clip = ({ line, path, rest }: Hit, words: readonly string[]): void => {
  if (rest.length <= MAX_MATCH_CHARS) return;
  const text = line.shown;
  const start = text.startsWith(path) ? path.length : 0;
  const found = words.map((word) => (word.length > 2 ? text.indexOf(word, start) : -1)).find((at) => at >= 0);
  if (found === undefined) return;
  const lead = found > start + 2 * CLIP_CHARS ? `${text.slice(0, start + CLIP_CHARS)}…` : "";
  line.shown = wellFormed(lead + text.slice(lead === "" ? 0 : found - CLIP_CHARS, found + CLIP_CHARS));
  note(line, `clipped from ${rest.length} characters`);
};

/** grep, rg and git grep: a file is named once, above its matches, as `rg --heading` does. No distinct text is lost. */
export const search: Format = {
  name: "search",
  read: (lines, intent) => {
    const files = filesOf(lines, intent);
    const hits = files.flat();
    const hasContext = hits.some((hit) => hit.rest.startsWith("-"));
    const isFlood = hits.length >= FLOOD_MATCHES && hits.every((hit) => /^:\d+:/.test(hit.rest));
    const shown = new Set<string>();
    for (const file of files) {
      const repeated: string[] = [];
      let heading = file.length > 1 ? `${file[0]?.path}\n` : "";
      for (const hit of file) {
        const [, number = "", text = ""] = /^[:-](\d+)[:-](.*)/s.exec(hit.rest) ?? [];
        const isRepeat = isFlood && shown.has(text.trim()) && !opensWithAlarm(text);
        shown.add(text.trim());
        if (file.length === 1) fix(hit.line);
        else if (isRepeat) {
          repeated.push(number);
          if (heading === "") cut(hit.line, "repeated match texts");
          else fix(hit.line, hit.path);
        } else {
          // Indentation says something only beside the lines around it.
          const [indented = "", lead = ""] = (!hasContext && /^(:(?:\d+:)?)\s{2,}/.exec(hit.rest)) || [];
          const rest = indented === "" ? hit.rest : `${lead} ${hit.rest.slice(indented.length)}`;
          fix(hit.line, heading + (number === "" ? rest : rest.slice(1)));
        }
        if (!isRepeat) clip(hit, intent.words.slice(1));
        heading = "";
      }
      const last = file.at(-1)?.line;
      if (last && repeated.length > 0) note(last, `also lines ${repeated.join(" ")}, text as above`);
    }
  },
};
