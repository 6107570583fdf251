export const MARK = "[redacted]";

/** Where a secret starts and ends in a text. */
export type Span = readonly [start: number, end: number];

/** A way that secrets are written. The secret is the pattern's group, which ends the match, or else the whole match. */
export interface Form {
  readonly pattern: RegExp;
  /** A second look. Doing it here and not in the pattern is what keeps a near miss from being scanned again. */
  readonly when?: (secret: string) => boolean;
}

/** `$TOKEN`, `${{ secrets.X }}`, `<your key>`, `%s` or `****`: it says where a secret goes, and is none. */
const PLACEHOLDER =
  /^(?:\$[{(]|\$[A-Z_][A-Z\d_]*$|\$[a-z_][a-zA-Z_]*$|\$env:|\{\{|#\{|\{[\w.[\]'"]*\}?$|<[\w -]*>?$|<%|%[sdv(]$|%\(|%\w+%$|\[redacted|\[FILTERED|[*x•._…-]*$|your[_ -])/;

export const isPlaceholder = (value: string): boolean => PLACEHOLDER.test(value) || /^\[redacted/i.test(value);

/** Generated, not typed: letters, digits and capitals change places far more often than they do in names. */
export const isRandom = (value: string): boolean => {
  const runs = value.match(/\d+|[A-Z][a-z]+|[a-z]+|[A-Z]+(?![a-z])/g)?.length ?? 0;
  return value.length >= 12 && runs >= value.length / 3.5 && (/\d/.test(value) || runs >= value.length / 2.5);
};

export const spansOf = (text: string, forms: ReadonlyArray<Form>): ReadonlyArray<Span> =>
  forms.flatMap(({ pattern, when }) =>
    [...text.matchAll(pattern)].flatMap((match): Array<Span> => {
      const secret = match[1] ?? match[0];
      const end = match.index + match[0].length;
      return isPlaceholder(secret) || when?.(secret) === false ? [] : [[end - secret.length, end]];
    }),
  );
