export type Words = ReadonlyArray<string>;

/** Deeper substitutions than anyone writes; it bounds the recursion. */
const MAX_DEPTH = 16;
const HERE_DOCUMENT = /<<-?[ \t]*(['"\\]?)([\w.-]+)['"]?/y;
const REDIRECT = /\d*(?:&?>[>|&]?|<<<|<&?)[ \t]*(?:"[^"]*"|'[^']*'|[^\s;&|()<>]*)/y;
const ESCAPED = /[^'\\]+|\\(.)/sy;
const SHELLS = /^(?:ba|z|da|k)?sh$/;

/** One pass over a line, which expands nothing. shell-quote would miss newlines, here-documents and a quoted `$(…)`. */
class Scanner {
  readonly commands: Array<Words> = [];
  private at = 0;
  private readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  /** Reads commands up to `closer`, or to the end. */
  list(closer: string | undefined, depth: number): void {
    let words: Array<string> = [];
    let documents: Array<{ readonly end: string; readonly readBy: Words }> = [];
    const endCommand = (): void => {
      if (words.length > 0) this.commands.push(words);
      words = [];
    };
    while (this.at < this.text.length) {
      const document = this.match(HERE_DOCUMENT);
      if (document) documents.push({ end: document[2] ?? "", readBy: words });
      if (document || this.match(REDIRECT)) continue;
      const char = this.text.charAt(this.at);
      if (char === "#") this.skipLine();
      else if (char !== closer && !/[\s;&|()]/.test(char)) words.push(this.word(closer, depth));
      else {
        this.at++;
        if (char === closer) break;
        if (!/[ \t\r]/.test(char)) endCommand();
        if (char === "(" && depth < MAX_DEPTH) this.list(")", depth + 1);
        if (char === "\n") {
          for (const { end, readBy } of documents) this.document(end, readBy);
          documents = [];
        }
      }
    }
    endCommand();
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

  /** A here-document is text, such as a commit message, unless a shell reads it. */
  private document(end: string, readBy: Words): void {
    const lines: Array<string> = [];
    while (this.at < this.text.length) {
      const line = this.skipLine();
      this.at++;
      if (line.trim() === end) break;
      lines.push(line);
    }
    if (readBy.some(isShell)) this.commands.push(["eval", lines.join("\n")]);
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
        this.list(char === "`" ? "`" : ")", depth + 1);
        word += "$()";
      } else word += char;
    }
    return word;
  }
}

/** A program's name without its folder or a pinned version: `/usr/bin/git`, `vercel@latest`. */
export const programOf = (word: string): string => word.slice(word.lastIndexOf("/") + 1).replace(/(?<=.)@.*/s, "");

export const isShell = (word: string): boolean => SHELLS.test(programOf(word));

/** The simple commands of a line, as words without their quotes. A substitution's own commands are among them. */
export const simpleCommandsOf = (line: string): ReadonlyArray<Words> => {
  const scanner = new Scanner(line);
  scanner.list(undefined, 0);
  return scanner.commands.map((words) => words.filter((word) => word !== ""));
};
