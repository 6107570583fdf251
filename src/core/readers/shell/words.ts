import { lineOf } from "./read.ts";
import { outputOf, stepsIn, type Words } from "./syntax.ts";

/**
 * In any of its texts, `$(<FILE)` stands for what a file holds and `$()` for output that the line does not show.
 * Variables stay as written.
 */
export interface Command {
  readonly words: Words;
  /** What it reads from a here-document, a redirection or a pipe. */
  readonly input: string;
  /** The file that its output goes to, and that output. */
  readonly written: { readonly file: string; readonly text: string } | undefined;
}

/** A program's name without its folder or a pinned version: `/usr/bin/git`, `vercel@latest`. */
export const programOf = (word: string): string => word.slice(word.lastIndexOf("/") + 1).replace(/(?<=.)@.*/s, "");

export const isShell = (word: string): boolean => /^(?:ba|z|da|k)?sh$/.test(programOf(word));

/** The simple commands of a line, as words without their quotes. A substitution's own commands are among them. */
export const simpleCommandsOf = (line: string): ReadonlyArray<Command> =>
  stepsIn(lineOf(line).steps).map((step) => ({
    words: step.words.filter((word) => word !== ""),
    input: step.input.text,
    written: step.outputFile === undefined ? undefined : { file: step.outputFile, text: outputOf(step).text },
  }));
