import type { ShellRequest } from "../../ports/shell.ts";

/** What `trimtab run` asks of the relay plugin. `about` is the command that printed the text, or the file that holds it. */
export type RelayCall =
  | { readonly kind: "run"; readonly request: ShellRequest }
  | { readonly kind: "pass" | "passFile"; readonly text: string; readonly about: string };

export interface RelayAnswer {
  readonly value?: unknown;
  readonly error?: string;
}

/** The agent's plugin says this in its stream. A skill's hooks live in that process alone, so the relay cannot ask them. */
export const skillLineOf = (tool: string): string => `a skill may have added a hook on ${tool} to this thread`;

/** Marks each piece but the last: as the HTTP status for a call, and as the path for an answer. */
export const MORE_FOLLOWS = 206;

/** The host carries 4 MiB either way, and a character takes up to three bytes. */
const PIECE_CHARS = 1_000_000;

/** A call or an answer as JSON. Surrogates are escaped, so that no piece ends in half a character. */
export const piecesOf = (message: RelayCall | RelayAnswer): ReadonlyArray<string> => {
  const text = JSON.stringify(message).replace(/[\ud800-\udfff]/g, (half) => `\\u${half.charCodeAt(0).toString(16)}`);
  return Array.from({ length: Math.ceil(text.length / PIECE_CHARS) }, (_, at) =>
    text.slice(at * PIECE_CHARS, (at + 1) * PIECE_CHARS),
  );
};
