import { assignedSecretsIn } from "./assignments.ts";
import { credentialsIn } from "./credentials.ts";
import { keyBodiesIn } from "./private-keys.ts";
import { MARK } from "./secret.ts";
import { tokensIn } from "./tokens.ts";

/**
 * Replaces secrets with a mark, in linear time. The text around them and its line numbers stay as they were.
 * Redact before cutting a text: half of a secret may no longer look like one.
 */
export const redact = (text: string): string => {
  const spans = [keyBodiesIn, tokensIn, credentialsIn, assignedSecretsIn].flatMap((find) => find(text));
  const pieces: Array<string> = [];
  let done = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (end <= done) continue;
    if (start > done || pieces.length === 0) pieces.push(text.slice(done, start), MARK);
    pieces.push(text.slice(Math.max(start, done), end).replace(/[^\n]+/g, ""));
    done = end;
  }
  return pieces.join("") + text.slice(done);
};
