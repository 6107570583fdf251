import { clip } from "../domain/clip.ts";
import { redact } from "../readers/secrets/redact.ts";
import { likelyFilesOf, scopeOf } from "./files.ts";
import type { Read, Spec } from "./spec.ts";

const INTENT_CHARS = 160;

/** Files are guessed from the opening of a request, where its subject is; this also bounds the cost of the guess. */
const GUESS_CHARS = 4000;

export const DEFAULT_QUESTION = "What should change: which file, feature or error?";

export const intentOf = (text: string): string => clip(redact(text).trim().replace(/\s+/g, " "), INTENT_CHARS);

/** The spec that follows from a route and the user's words alone. */
export function specOf(prompt: string, { route, reason, typed, pins }: Read, files: ReadonlyArray<string>): Spec {
  const opening = route === "act" || route === "answer" ? typed.slice(0, GUESS_CHARS) : "";
  const scope = scopeOf(opening, files);
  const guesses = opening === "" ? [] : likelyFilesOf(opening, files);
  return {
    route,
    reason,
    prompt,
    intent: intentOf(typed.trim() === "" ? prompt : typed),
    pins,
    scope,
    likelyFiles: guesses.filter((file) => !scope.includes(file)),
    question: route === "clarify" ? DEFAULT_QUESTION : undefined,
  };
}
