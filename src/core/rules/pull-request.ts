import { invocationsOf } from "../readers/shell/commands.ts";
import { contentOf, UNSHOWN, type Words } from "../readers/shell/syntax.ts";
import { type Command, programOf, simpleCommandsOf } from "../readers/shell/words.ts";
import type { BodyPart } from "./attribution.ts";

export interface ShownPart extends BodyPart {
  /** A file that holds this part. `text` is then what the line wrote to it, for when it is gone. */
  readonly file?: string;
}

const flagValueOf = (args: Words, short: string, long: string): string | undefined =>
  args.find((arg) => arg.startsWith(`${long}=`))?.slice(long.length + 1) ??
  args.find((_, at) => args[at - 1] === short || args[at - 1] === long);

const opensPullRequest = ({ words: [program = "", ...rest] }: Command): boolean =>
  programOf(program) === "gh" &&
  / pr (?:create|new) /.test(` ${rest.join(" ")} `) &&
  !rest.some((arg) => arg === "--help" || arg === "--dry-run");

/** Fills in the variables that the line sets once. */
const expanded = (text: string, commands: ReadonlyArray<Command>): string =>
  text.replace(/\$\{?(\w+)\}?/g, (variable, name) => {
    const [set, again] = commands.flatMap(({ words }) => words.filter((word) => word.split(/\+?=/, 1)[0] === name));
    return set?.startsWith(`${name}=`) && again === undefined ? set.slice(name.length + 1) : variable;
  });

/** The body of the pull request that a shell line opens, if it opens one, as far as the line shows it. */
export const pullRequestBodyIn = (line: string): ReadonlyArray<ShownPart> | undefined => {
  const opening = invocationsOf(line).find(opensPullRequest);
  if (opening === undefined) return undefined;
  const commands = simpleCommandsOf(line);
  const file = flagValueOf(opening.words, "-F", "--body-file");
  const given = file === "-" ? opening.input : file ? contentOf(file) : flagValueOf(opening.words, "-b", "--body");
  const writtenTo = (path: string): string =>
    commands
      .flatMap(({ written }) => (written && expanded(written.file, commands) === path ? written.text : []))
      .join("\n");
  return expanded(given ?? UNSHOWN, commands)
    .split(/\$\(<((?:\$\(\)|[^)])*)\)/)
    .map((text, at) =>
      at % 2 === 0
        ? { text, isPartial: /\$[({a-z_]/i.test(text) }
        : { file: text, text: writtenTo(text), isPartial: true },
    );
};
