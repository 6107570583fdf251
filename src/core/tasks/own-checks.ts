import * as Either from "effect/Either";
import { Lexer, type Token } from "marked";

/** A piece of a list that cannot be read, and why. */
export interface Fault {
  readonly text: string;
  readonly why: string;
}

/** `Check:`, `**Checks:**` or `**check**:`, opening a line, a sentence or a bracket. */
const LABEL = /(?:^|[.;,(—–-])\s*[*_]{0,2}checks?[*_]{0,2}\s?:[*_]{0,2}|\bchecks?:(?=\s*`)/i;
/** What may stand around a check's commands: "`a`, `b` and `c` pass." */
const FILLER = /^(?:[\s.,;)*_]|and|must|should|pass(?:es)?|exits? 0)*$/i;

const NEEDS_COMMAND = "a check is a command in backticks, and nothing else, such as Check: `npm test`";

const commandsOnLine = (line: string): Either.Either<ReadonlyArray<string>, Fault> => {
  const tokens = Lexer.lexInline(line);
  const commands = tokens.flatMap((token) => (token.type === "codespan" ? [token.text as string] : []));
  const rest = tokens.map((token) => (token.type === "codespan" ? " " : token.raw)).join("");
  return commands.length > 0 && FILLER.test(rest)
    ? Either.right(commands)
    : Either.left({ text: line, why: NEEDS_COMMAND });
};

/** What follows a label that ends its paragraph: a block of code, which is one script, or a list of commands. */
const commandsBelow = (label: string, next: Token | undefined): Either.Either<ReadonlyArray<string>, Fault> => {
  if (next?.type === "code") {
    const script: string = next.text.trim();
    return Either.right([script.includes("\n") ? `set -e\n${script}` : script]);
  }
  if (next?.type !== "list") return Either.left({ text: label, why: NEEDS_COMMAND });
  const items: ReadonlyArray<{ text: string }> = next.items;
  return Either.map(Either.all(items.map(({ text }) => commandsOnLine(text))), (lists) => lists.flat());
};

/** A label inside a code span is none. */
const afterLabelOf = (line: string): string | undefined => {
  const masked = Lexer.lexInline(line).map(({ type, raw }) => (type === "codespan" ? "`".repeat(raw.length) : raw));
  const found = LABEL.exec(masked.join(""));
  return found ? line.slice(found.index + found[0].length) : undefined;
};

const blockChecksOf = (token: Token, next: Token | undefined): Either.Either<ReadonlyArray<string>, Fault> => {
  if (token.type === "list") return ownChecksOf(token.items);
  if (token.type === "list_item" || token.type === "blockquote") return ownChecksOf(token.tokens ?? []);
  if (!["paragraph", "text", "heading"].includes(token.type)) return Either.right([]);
  // A section that is called Checks may as well be prose, and then it is none.
  if (token.type === "heading" && /^checks?:?$/i.test(token.text))
    return Either.orElse(commandsBelow(token.text, next), () => Either.right([]));
  const lines = (token as { text: string }).text.trim().split("\n");
  const found = lines.map((line, at) => {
    const rest = afterLabelOf(line);
    if (rest === undefined) return Either.right([]);
    if (rest.trim() === "" && at === lines.length - 1) return commandsBelow(line, next);
    return Either.mapLeft(commandsOnLine(rest), (fault) => ({ ...fault, text: line }));
  });
  return Either.map(Either.all(found), (lists) => lists.flat());
};

/** The commands that some blocks of Markdown label as checks. No other code is ever run. */
export const ownChecksOf = (tokens: ReadonlyArray<Token>): Either.Either<ReadonlyArray<string>, Fault> => {
  const blocks = tokens.filter(({ type }) => type !== "space");
  return Either.map(Either.all(blocks.map((token, at) => blockChecksOf(token, blocks[at + 1]))), (it) => it.flat());
};
