import { commandsOf } from "./commands.ts";
import { programOf } from "./shell-words.ts";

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

/** The pull request that a shell line opens, if it opens one. */
export const pullRequestIn = (line: string): PullRequest | undefined => {
  const args = commandsOf(line).find(
    ([program = "", ...rest]) =>
      programOf(program) === "gh" && / pr (?:create|new) /.test(` ${rest.join(" ")} `) && !rest.includes("--help"),
  );
  if (args === undefined) return undefined;
  const body = flagValueOf(args, "-b", "--body") ?? "";
  const file = flagValueOf(args, "-F", "--body-file");
  // A body from a substitution, a variable or standard input is spelled out elsewhere in the line, if anywhere.
  const isIndirect = body.includes("$") || file === "-";
  return { text: isIndirect ? `${body}\n${line}` : body, bodyFile: file === "-" ? undefined : file };
};

export const pullRequestNoteOf = (missing: ReadonlyArray<string>): string =>
  [
    "<trimtab-attribution>",
    "These required lines were not found in the pull request's body. Add them with `gh pr edit`:",
    ...missing,
    "</trimtab-attribution>",
  ].join("\n");
