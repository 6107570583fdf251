import { commandsOf } from "../domain/shell-commands.ts";
import { programOf } from "../domain/shell-words.ts";

/** The configured lines that `text` lacks. */
export const missingLinesOf = (lines: ReadonlyArray<string>, text: string): ReadonlyArray<string> =>
  lines.map((line) => line.trim()).filter((line) => !text.includes(line));

/** The host's own attribution reminder, with the configured lines after its own. */
export const reminderOf = (hostText: string, lines: ReadonlyArray<string>): string =>
  [hostText, ...missingLinesOf(lines, hostText)].filter(Boolean).join("\n");

export interface PullRequest {
  /** The body as far as the line shows it. */
  readonly text: string;
  /** A file that holds the body. */
  readonly bodyFile: string | undefined;
}

const flagValueOf = (args: ReadonlyArray<string>, short: string, long: string): string | undefined =>
  args.find((arg) => arg.startsWith(`${long}=`))?.slice(long.length + 1) ??
  args.find((_, at) => args[at - 1] === short || args[at - 1] === long);

/** `--body "$(cat notes.md)"` */
const CAT = /\$\((?:cat |< ?)["']?([^\s"'<()]+)["']?\)/;

/** The pull request that a shell line opens, if it opens one. */
export const pullRequestIn = (line: string): PullRequest | undefined => {
  const args = commandsOf(line).find(
    ([program = "", ...rest]) =>
      programOf(program) === "gh" && / pr (?:create|new) /.test(` ${rest.join(" ")} `) && !rest.includes("--help"),
  );
  if (args === undefined) return undefined;
  const body = flagValueOf(args, "-b", "--body") ?? "";
  const file = flagValueOf(args, "-F", "--body-file");
  const rest = line.slice(Math.max(0, line.search(/\bpr (?:create|new)\b/)));
  // A substitution or a here-document follows the command, so a commit message before it is no part of the body.
  if (body.includes("$()")) return { text: `${body}\n${rest}`, bodyFile: CAT.exec(rest)?.[1] };
  if (file === "-") return { text: rest.includes("<<") ? rest : line, bodyFile: undefined };
  return { text: /\$[{a-z_]/i.test(body) ? `${body}\n${line}` : body, bodyFile: file };
};

export const pullRequestNoteOf = (missing: ReadonlyArray<string>): string =>
  [
    "<trimtab-attribution>",
    "These required lines were not found in the pull request's body. Add them with `gh pr edit`:",
    ...missing,
    "</trimtab-attribution>",
  ].join("\n");
