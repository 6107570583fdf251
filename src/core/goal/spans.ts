import * as Either from "effect/Either";

/** Stands for one code span in a skeleton. It is a private-use character, and is taken out of what was typed. */
export const SPAN = "\uE000";

/** A condition with its code taken out, so that nothing inside a span is ever read as words or as an option. */
export interface Skeleton {
  /** The prose, with one `SPAN` where each span stood. */
  readonly text: string;
  readonly spans: ReadonlyArray<Span>;
}

export interface Span {
  /** As typed, with its backticks. */
  readonly typed: string;
  readonly code: string;
}

/** A fence's first line names its language; a line of a shell session starts with its prompt. */
const codeOf = (inner: string, isFence: boolean): string =>
  (isFence ? inner.replace(/^(?:(?:ba|z)?sh|shell|console|text)? *\n/i, "") : inner).trim().replace(/^\$ +/gm, "");

/** Markdown's rule: a run of backticks is closed by the next run of the same length. */
export const skeletonOf = (typed: string): Either.Either<Skeleton, string> => {
  const source = typed
    .replace(/[\uFEFF\u200B\uE000]/g, "")
    .replace(/\r\n?/g, "\n")
    .replaceAll("\u00A0", " ");
  const spans: Array<Span> = [];
  let text = "";
  let from = 0;
  let open: RegExpExecArray | undefined;
  for (const ticks of source.matchAll(/`+/g)) {
    if (open === undefined) open = ticks;
    else if (ticks[0] === open[0]) {
      const end = ticks.index + ticks[0].length;
      const inner = source.slice(open.index + open[0].length, ticks.index);
      spans.push({ typed: source.slice(open.index, end), code: codeOf(inner, open[0].length >= 3) });
      text += source.slice(from, open.index) + SPAN;
      from = end;
      open = undefined;
    }
  }
  return open === undefined
    ? Either.right({ text: text + source.slice(from), spans })
    : Either.left(`a backtick is never closed, at ${JSON.stringify(source.slice(open.index, open.index + 40))}`);
};

/** Puts the spans back into a skeleton's text. */
export const fleshOf = ({ text, spans }: Skeleton): string => {
  let next = 0;
  return text.replaceAll(SPAN, () => spans[next++]?.typed ?? "");
};
