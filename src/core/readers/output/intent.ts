import { parse } from "shell-quote";
import { mentionsSavedOutput } from "./saved-name.ts";

/** What a command's text says about its output. It is a hint: it only ever makes the compressor cut less. */
export interface Intent {
  readonly words: readonly string[];
  /** Each simple command's words, from its program on. */
  readonly commands: readonly (readonly string[])[];
  /** It prints a file or a part of one, or looks into a saved output. */
  readonly reads: boolean;
  /** It prints rows of data, which may look alike and are all wanted. */
  readonly lists: boolean;
  readonly searches: boolean;
  /** Every line was picked by a search, so none of them is noise. */
  readonly onlySearches: boolean;
}

const READERS =
  /^(?:cat|tac|zcat|bat|head|tail|less|more|nl|sed|g?awk|cut|jq|yq|xxd|od|hexdump|strings|base64|man|git (?:blame|cat-file))$/;
const LISTERS =
  /^(?:ls|find|fd|tree|du|df|ps|lsof|ss|netstat|wc|stat|file|env|printenv|sort|uniq|column|curl|psql|mysql|sqlite3|duckdb|tar|unzip|nm|objdump|readelf|git (?:log|ls-\w+|branch|tag|status|reflog|stash|diff|show|shortlog)|(?:docker|kubectl|npm|pip3?|go|cargo|apt|gh) (?:ps|images|get|ls|list|tree|freeze))$/;
const SEARCHERS = /^(?:[efz]?grep|rg|ag|ack|git grep)$/;
// A word diff in colour says what changed by colour alone.
const EXACT_FLAG = /^--(?:help$|color-words|word-diff=color)/;
const SILENT = /^(?:cd|pushd|popd|export|set|echo|true|done|fi|for)$/;
// What stands before the program: keywords, wrappers with their flags, durations and assignments.
const LEAD_IN = /^(?:sudo|time|timeout|nice|command|exec|xargs|do|then|else|if|[!{]|-.*|\d+[smh]?|\w+=.*)$/s;

/** Longer commands are nearly all here-document, and are judged by their start. */
const MAX_COMMAND_CHARS = 100_000;

const withoutHereDocuments = (command: string): string[] => {
  const rows: string[] = [];
  let delimiter: string | undefined;
  for (const row of command.slice(0, MAX_COMMAND_CHARS).replaceAll("\\\n", " ").split("\n")) {
    if (delimiter === undefined) {
      rows.push(row);
      delimiter = /(?<!<)<<-? ?['"]?([A-Za-z_]\w*)/.exec(row)?.[1];
    } else if (row.trim() === delimiter) delimiter = undefined;
  }
  return rows;
};

const tokensOf = (row: string): ReturnType<typeof parse> => {
  try {
    return parse(row, (name) => `$${name}`);
  } catch {
    return row.split(/\s+/);
  }
};

interface Stage {
  readonly words: string[];
  /** It reads another stage's output. */
  readonly isPiped: boolean;
  /** What it prints goes to a file, or into `$(…)`. */
  isRedirected: boolean;
}

const stagesOf = (command: string): Stage[] => {
  const stages: Stage[] = [];
  const open = (isPiped: boolean): Stage => {
    stages.push({ words: [], isPiped, isRedirected: false });
    return stages.at(-1) as Stage;
  };
  for (const row of withoutHereDocuments(command)) {
    let stage = open(false);
    let previous = "";
    for (const token of tokensOf(row)) {
      if (typeof token === "string") {
        const runsAnother =
          token === "-exec" || (token === "cat" && /^(?:docker|kubectl|ssh)$/.test(stage.words[0] ?? ""));
        if (runsAnother || token === "xargs") stage = open(false);
        if (stage.words.length > 0 || !LEAD_IN.test(token)) stage.words.push(token);
      } else if ("pattern" in token) stage.words.push(token.pattern);
      else if (!("op" in token)) break;
      else if (/^>>?$/.test(token.op)) stage.isRedirected ||= stage.words.at(-1) !== "2";
      else if (/^[|&;()]/.test(token.op)) {
        const isSubstitution = token.op === "(" && /\$$/.test(previous);
        stage = open(token.op === "|" || token.op === "|&");
        stage.isRedirected = isSubstitution;
      }
      previous = typeof token === "string" ? token : "";
    }
  }
  return stages.flatMap((stage) => {
    const [program = "", flag = "", script] = stage.words;
    const isShell = /(?:^|\/)(?:ba|z)?sh$/.test(program) && /^-l?c$/.test(flag) && script !== undefined;
    return isShell ? stagesOf(script) : stage.words.length > 0 ? [stage] : [];
  });
};

const runs = (programs: RegExp, { words }: Stage): boolean => {
  const program = words[0]?.split("/").at(-1) ?? "";
  const verb = words.find(
    (word, index) => index > 0 && !word.startsWith("-") && !/^-[Cc]$/.test(words[index - 1] ?? ""),
  );
  return programs.test(program) || programs.test(`${program} ${verb}`);
};

const isReader = (stage: Stage): boolean =>
  !stage.isPiped &&
  !stage.isRedirected &&
  ((runs(READERS, stage) && !stage.words.some((word) => word.startsWith("-i"))) ||
    (runs(/^git show$/, stage) && stage.words.some((word) => /^[^-:]*:./.test(word))) ||
    stage.words.some((word) => EXACT_FLAG.test(word)));

export const intentOf = (command: string): Intent => {
  const stages = stagesOf(command);
  const pipelines: Stage[][] = [];
  for (const stage of stages) {
    if (stage.isPiped) pipelines.at(-1)?.push(stage);
    else if (!runs(SILENT, stage)) pipelines.push([stage]);
  }
  // `| grep -v noise` picks nothing: the rest is still the first program's log.
  const picks = (stage: Stage): boolean => runs(SEARCHERS, stage) && !(stage.isPiped && stage.words.includes("-v"));
  return {
    words: stages.flatMap((stage) => stage.words),
    commands: stages.map((stage) => stage.words),
    reads: stages.some(isReader) || mentionsSavedOutput(command),
    lists: stages.some((stage) => runs(LISTERS, stage)),
    searches: stages.some(picks),
    onlySearches: pipelines.length > 0 && pipelines.every((pipeline) => pipeline.some(picks)),
  };
};
