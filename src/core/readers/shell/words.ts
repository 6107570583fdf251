export type Words = ReadonlyArray<string>;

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

export const UNSHOWN = "$()";

export const contentOf = (file: string): string => `$(<${file})`;

/** Shared along a pipe, and filled late: a here-document's text follows the whole line. */
interface Stream {
  text: string;
}

interface Draft {
  readonly words: Array<string>;
  input: Stream;
  outputFile?: string;
}

const draftOf = (input: Stream = { text: UNSHOWN }): Draft => ({ words: [], input });

const outputOf = ({ words: [program = "cat", ...args], input }: Draft): Stream => {
  if (program === "echo" && !args[0]?.startsWith("-")) return { text: args.join(" ") };
  if (program !== "cat") return { text: UNSHOWN };
  return args.length === 0 ? input : { text: args.map(contentOf).join("") };
};

/** Deeper substitutions than anyone writes; it bounds the recursion. */
const MAX_DEPTH = 16;
const REDIRECT = /(\d*(?:&?>[>|&]?|<<[<-]?|<&?))[ \t]*/y;
const ESCAPED = /[^'\\]+|\\(.)/sy;
const SHELLS = /^(?:ba|z|da|k)?sh$/;

/** One pass over a line. shell-quote would miss newlines, here-documents and a quoted `$(…)`. */
class Scanner {
  readonly drafts: Array<Draft> = [];
  private at = 0;
  private readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  /** Reads commands up to `closer`, or to the end, and gives what they print. */
  list(closer: string | undefined, depth: number): string {
    let draft = draftOf();
    let documents: Array<{ readonly end: string; readonly into: Stream }> = [];
    const printed: Array<Stream> = [];
    const endCommand = (isPiped = false): void => {
      if (draft.words.length > 0 || draft.input.text !== UNSHOWN) {
        this.drafts.push(draft);
        if (!isPiped) printed.push(outputOf(draft));
      }
      draft = draftOf(isPiped ? outputOf(draft) : undefined);
    };
    while (this.at < this.text.length) {
      const char = this.text.charAt(this.at);
      const redirect = this.match(REDIRECT)?.[1];
      if (redirect) {
        const target = this.word(closer, depth);
        if (/^>>?$/.test(redirect)) draft.outputFile = target;
        if (/^<+-?$/.test(redirect)) draft.input = { text: redirect === "<" ? contentOf(target) : target };
        if (/<<-?$/.test(redirect) && redirect !== "<<<") documents.push({ end: target, into: draft.input });
      } else if (char === "#") this.skipLine();
      else if (char !== closer && !/[\s;&|()]/.test(char)) draft.words.push(this.word(closer, depth));
      else {
        this.at++;
        if (char === closer) break;
        if (char === "\n") {
          for (const { end, into } of documents) into.text = this.document(end, closer);
          documents = [];
        }
        // A pipe may go on in the next line, and its input has to last until then.
        const isPiped = char === "|" && !this.match(/\|/y);
        if (!/[ \t\r]/.test(char) && (char !== "\n" || draft.words.length > 0)) endCommand(isPiped);
        if (char === "(" && depth < MAX_DEPTH) printed.push({ text: this.list(")", depth + 1) });
      }
    }
    endCommand();
    return printed.map(({ text }) => text).join("\n");
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text);
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  private skipLine(): string {
    return this.match(/[^\n]*/y)?.[0] ?? "";
  }

  private document(end: string, closer: string | undefined): string {
    const lines: Array<string> = [];
    while (this.at < this.text.length) {
      if (closer && this.text.startsWith(end + closer, this.at)) {
        this.at += end.length;
        break;
      }
      const line = this.skipLine();
      this.at++;
      if (line.trim() === end) break;
      lines.push(line);
    }
    return lines.join("\n");
  }

  /** The rest of a `$'…'`, in which a backslash can escape the quote. */
  private escapedText(): string {
    let text = "";
    for (let piece = this.match(ESCAPED); piece; piece = this.match(ESCAPED)) {
      text += piece[1] === "n" ? "\n" : (piece[1] ?? piece[0]);
    }
    this.at++;
    return text;
  }

  private word(closer: string | undefined, depth: number): string {
    let word = "";
    let isQuoted = false;
    while (this.at < this.text.length) {
      const char = this.text.charAt(this.at);
      if (!isQuoted && (char === closer || /[\s;&|()<>]/.test(char))) break;
      this.at++;
      if (char === '"') isQuoted = !isQuoted;
      else if (char === "\\") word += this.text.charAt(this.at++).replace("\n", "");
      else if (char === "'" && !isQuoted) word += this.match(/([^']*)'?/y)?.[1];
      else if (char === "$" && !isQuoted && this.match(/'/y)) word += this.escapedText();
      else if (depth < MAX_DEPTH && (char === "`" || (char === "$" && this.match(/\(/y)))) {
        word += this.list(char === "`" ? "`" : ")", depth + 1);
      } else word += char;
    }
    return word;
  }
}

/** A program's name without its folder or a pinned version: `/usr/bin/git`, `vercel@latest`. */
export const programOf = (word: string): string => word.slice(word.lastIndexOf("/") + 1).replace(/(?<=.)@.*/s, "");

export const isShell = (word: string): boolean => SHELLS.test(programOf(word));

/** The simple commands of a line, as words without their quotes. A substitution's own commands are among them. */
export const simpleCommandsOf = (line: string): ReadonlyArray<Command> => {
  const scanner = new Scanner(line);
  scanner.list(undefined, 0);
  return scanner.drafts.map((draft) => ({
    words: draft.words.filter((word) => word !== ""),
    input: draft.input.text,
    written: draft.outputFile === undefined ? undefined : { file: draft.outputFile, text: outputOf(draft).text },
  }));
};
