import { contentOf, type Line, outputOf, printedBy, type Step, type Stream, UNSHOWN } from "./syntax.ts";

/** Deeper nesting than anyone writes; it bounds the recursion. */
const MAX_DEPTH = 16;

/** Blanks, a continued line, a comment. */
const GAP = /(?:[ \t]+|\\\n|#[^\n]*)*/y;
/** `2>&1`, `>> log`, `<<-END`, `<<< text`. */
const REDIRECT = /(\d*(?:&?>[>|&]?|<<[<-]?|<&?))(?!\()[ \t]*/y;
const JOINT = /&&|\|[|&]?|[&;)\r\n]/y;
const OPENER = /\(|(?:\{|do)(?=[ \t\n])/y;
const CLOSERS: Readonly<Record<string, string>> = { "(": ")", "{": "}", do: "done" };
const WORD_END = /[ \t\r\n;&|()<>]/;
/** `(( n > 3 ))` and `$((n + 1))`, with no command inside. */
const ARITHMETIC = /\(\((?:[^()`'"\\#]|(?<!\$)\([^()`'"\\#]*\))*\)\)/y;
/** The rest of `${HOME}` or `${name%.txt}`, with no quote or command inside. */
const PARAMETER = /\{[^{}()`'"\\\n]*\}/y;
/** Inside `[[ … ]]` these compare and combine, and join no commands. */
const COMPARISON = /[&|()<>]+/y;
/** A piece of `$'a\n'`. */
const ESCAPED = /[^'\\]+|\\(.)/sy;

interface Document {
  readonly end: string;
  readonly into: Stream;
  /** Its operator and delimiter as written: `<<-'END'`. */
  readonly head: string;
}

/** One pass over a line. It reads any text, and notes where it had to guess. */
class Scanner {
  doubtAt: number | undefined;
  private at = 0;
  private documents: Array<Document> = [];
  private readonly text: string;

  constructor(text: string) {
    this.text = text;
  }

  /** Reads commands up to `closer` and past it, or to the end. */
  list(closer: string | undefined, depth: number): Array<Step> {
    const steps: Array<Step> = [];
    let step: Step | undefined;
    for (this.match(GAP); this.at < this.text.length; this.match(GAP)) {
      const start = this.at;
      if (!this.isComparing(step) && this.closes(closer, step)) return this.ended(steps, step, true);
      const comparison = this.isComparing(step) ? this.match(COMPARISON)?.[0] : undefined;
      const redirect = comparison ? undefined : this.match(REDIRECT)?.[1];
      const joint = comparison || redirect ? undefined : this.match(JOINT)?.[0];
      if (joint) {
        if (step) step.joint = joint === "|&" ? "|" : /[&|]/.test(joint) ? joint : ";";
        if (this.isComparing(step) || (joint !== "\n" && !(step && /[;&|]/.test(joint)))) this.doubt(start);
        if (joint === "\n") this.readDocuments(closer);
        if (joint !== "\r") step = undefined;
        continue;
      }
      const isFirst = !step || (step.end === step.start + 1 && step.words[0] === "!");
      if (step && !comparison && !redirect && (step.group || (!isFirst && this.text[start] === "("))) {
        // As in `name() { …; }` and `case`, whose commands are still found.
        this.doubt(start);
        step = undefined;
        continue;
      }
      if (!step) {
        const last = steps.at(-1);
        const input = last?.joint === "|" ? outputOf(last) : { text: UNSHOWN };
        step = { words: [], offsets: [], substitutions: [], start, end: start, joint: ";", input };
        steps.push(step);
      }
      if (redirect) this.redirect(step, redirect, closer, depth);
      else {
        const whole = comparison ?? this.match(ARITHMETIC)?.[0];
        const opener = !whole && isFirst ? this.match(OPENER)?.[0] : undefined;
        if (opener) {
          if (this.text.startsWith("((", start) || depth >= MAX_DEPTH) this.doubt(start);
          step.group = depth < MAX_DEPTH ? this.list(CLOSERS[opener], depth + 1) : [];
        } else {
          step.words.push(whole ?? this.word(step, closer, depth));
          step.offsets.push(start);
        }
      }
      step.end = this.at;
    }
    return this.ended(steps, step, closer === undefined && this.documents.length === 0 && !this.isComparing(step));
  }

  private isComparing(step: Step | undefined): boolean {
    const opening = step?.offsets[step.words[0] === "!" ? 1 : 0];
    return (
      opening !== undefined && /^\[\[[ \t]/.test(this.text.slice(opening, opening + 3)) && !step?.words.includes("]]")
    );
  }

  private ended(steps: Array<Step>, open: Step | undefined, isWhole: boolean): Array<Step> {
    if (!isWhole || (!open && /\||&&/.test(steps.at(-1)?.joint ?? ""))) this.doubt(steps.at(-1)?.start ?? 0);
    return steps;
  }

  /** `}` and `done` close a group only as whole words, where a command could start. */
  private closes(closer: string | undefined, step: Step | undefined): boolean {
    if (!closer || !this.text.startsWith(closer, this.at)) return false;
    const next = this.text[this.at + closer.length] ?? " ";
    if (/[}e]/.test(closer) && (step || !WORD_END.test(next))) return false;
    this.at += closer.length;
    return true;
  }

  private doubt(at: number): void {
    this.doubtAt ??= at;
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.at;
    const found = pattern.exec(this.text);
    if (found) this.at = pattern.lastIndex;
    return found;
  }

  private redirect(step: Step, operator: string, closer: string | undefined, depth: number): void {
    const start = this.at;
    const target = this.word(step, closer, depth);
    if (this.at === start || this.text[start] === "#") this.doubt(step.start);
    if (/^1?>>?$/.test(operator)) step.outputFile = target;
    if (/^0?<$/.test(operator)) step.inputFile = target;
    if (/^<+-?$/.test(operator)) step.input = { text: operator === "<" ? contentOf(target) : target };
    if (/(?<!<)<<-?$/.test(operator)) {
      this.documents.push({ end: target, into: step.input, head: operator + this.text.slice(start, this.at) });
    }
  }

  private readDocuments(closer: string | undefined): void {
    for (const { end, into, head } of this.documents.splice(0)) {
      const start = this.at;
      const lines: Array<string> = [];
      let line: string | undefined;
      while (this.at < this.text.length) {
        if (closer && this.text.startsWith(end + closer, this.at)) {
          this.at += end.length;
          break;
        }
        line = this.match(/([^\n]*)\n?/y)?.[1] ?? "";
        if (line.trim() === end) break;
        lines.push(line);
      }
      into.text = lines.join("\n");
      const isEnded = (head.includes("<-") ? line?.replace(/^\t+/, "") : line) === end;
      // Under a delimiter without quotes, the text may run commands of its own.
      if (!isEnded || (!/['"\\]/.test(head) && /\$\(|`|\\$/m.test(into.text))) this.doubt(start);
    }
  }

  /** Reads on from its opener, and gives what it prints. */
  private substitution(step: Step, opener: string, depth: number): string {
    const [start, outer] = [this.at, this.documents.splice(0)];
    const steps = this.list(opener === "`" ? "`" : ")", depth + 1);
    const end = this.at - 1;
    // Backticks have rules of their own for backslashes and quotes.
    const isOdd = opener === "`" ? /[\\`#]/.test(this.text.slice(start, end)) : this.text[start] === "(";
    if (isOdd || this.documents.length > 0) this.doubt(start - opener.length);
    this.documents = outer;
    step.substitutions.push({ opener, start, end, steps });
    return /[<>]/.test(opener) ? UNSHOWN : printedBy(steps);
  }

  /** What follows a `$`, unless it is a name. */
  private expansion(step: Step, isQuoted: boolean, depth: number): string {
    const whole = this.match(ARITHMETIC) ?? this.match(PARAMETER);
    if (whole) return `$${whole[0]}`;
    if (depth < MAX_DEPTH && this.match(/\(/y)) return this.substitution(step, "$(", depth);
    if (isQuoted || !this.match(/'/y)) {
      if (this.match(/(?=[{[(]|\\\n)/y)) this.doubt(this.at - 1);
      return this.match(/\$/y) ? "$$" : "$";
    }
    let text = "";
    for (let piece = this.match(ESCAPED); piece; piece = this.match(ESCAPED)) {
      text += piece[1] === "n" ? "\n" : (piece[1] ?? piece[0]);
    }
    return text + this.literal(step);
  }

  /** The rest of a `'…'`. */
  private literal(step: Step): string {
    const text = this.match(/[^']*/y)?.[0] ?? "";
    if (!this.match(/'/y)) this.doubt(step.start);
    return text;
  }

  private word(step: Step, closer: string | undefined, depth: number): string {
    const opener = this.match(/[<>]\(/y)?.[0];
    if (opener && depth < MAX_DEPTH) return this.substitution(step, opener, depth);
    let word = "";
    let isQuoted = false;
    while (this.at < this.text.length) {
      const char = this.text.charAt(this.at);
      if (!isQuoted && (WORD_END.test(char) || (char === "`" && closer === "`"))) break;
      this.at++;
      if (char === '"') isQuoted = !isQuoted;
      else if (char === "\\") word += this.text.charAt(this.at++).replace("\n", "");
      else if (char === "$") word += this.expansion(step, isQuoted, depth);
      else if (char === "`" && depth < MAX_DEPTH) word += this.substitution(step, char, depth);
      else if (char === "'" && !isQuoted) word += this.literal(step);
      else word += char;
    }
    if (isQuoted || depth >= MAX_DEPTH) this.doubt(step.start);
    return word;
  }
}

/** Reads a line of bash, or several. */
export const lineOf = (text: string): Line => {
  const scanner = new Scanner(text);
  return { steps: scanner.list(undefined, 0), doubtAt: scanner.doubtAt };
};
