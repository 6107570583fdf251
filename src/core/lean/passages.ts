import { hashOf } from "../domain/hash.ts";

/** Our words for lines of the host's, by fingerprint. An empty passage drops its line. */
export type Passages = ReadonlyMap<string, string>;

/** What a setting or the machine can change in a line: a number, or a path in a code span. */
const VALUE = /`(?:[A-Za-z]:)?[\\/~][^`]*`|\d+(?:[,.]\d+)*/g;

/** Names a line by its wording, whatever its values. */
export const fingerprintOf = (line: string): string => hashOf(line.replace(VALUE, "#"));

/** Reads a file of passages. Each opens with `<!-- FINGERPRINT… what the host's line is about -->`. */
export const passagesOf = (file: string): Passages =>
  new Map(
    file.split(/^<!-- /m).flatMap((entry) => {
      const [head = "", ...body] = entry.trimEnd().split("\n");
      return (head.match(/\b[0-9a-f]{16}\b/g) ?? []).map((fingerprint) => [fingerprint, body.join("\n")] as const);
    }),
  );

/** `{2}` stands for the line's second value and `{s2}` for its second sentence, word for word. */
const filled = (passage: string, line: string): string =>
  passage.replace(/\{(s?)(\d+)\}/g, (_, isSentence: string, place: string) => {
    const choices = isSentence ? line.split(/(?<=\.) (?=[A-Z])/) : line.match(VALUE);
    return choices?.[Number(place) - 1] ?? "";
  });

/** Longer than any line that has a passage, so a long line of the user's is not even read. */
const MAX_LINE_CHARS = 4000;

/**
 * Puts our words in place of each line that we know, where they are shorter. Every other line stays, so a rule that the
 * host adds or rewords, and all that the user wrote, reaches the model whole.
 */
export const condensed = (text: string, passages: Passages): string => {
  const lines: Array<string> = [];
  let followsOurs = false;
  for (const line of text.split("\n")) {
    if (line === "" && followsOurs) continue;
    const passage = line.length > MAX_LINE_CHARS ? undefined : passages.get(fingerprintOf(line));
    const ours = passage === undefined ? line : filled(passage, line);
    followsOurs = ours.length < line.length;
    if (!followsOurs) lines.push(line);
    else if (ours !== "") lines.push(ours);
  }
  return lines.join("\n");
};

/** Condenses `text` with the file that `files` holds for `id`, if any. */
export const condensedBy = (files: ReadonlyMap<string, string>, id: string, text: string): string => {
  const file = files.get(id);
  return file === undefined ? text : condensed(text, passagesOf(file));
};
