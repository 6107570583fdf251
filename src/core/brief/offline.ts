import { clip } from "../domain/clip.ts";
import { withoutPasted } from "../readers/request/pasted.ts";
import { pinsOf } from "../readers/request/pins.ts";
import { redact } from "../readers/secrets/redact.ts";
import { likelyFilesOf, scopeOf } from "./files.ts";
import type { Routing } from "./route.ts";
import type { Spec } from "./spec.ts";

const INTENT_CHARS = 160;

/** Files are guessed from the opening of a request, where its subject is; this also bounds the cost of the guess. */
const GUESS_CHARS = 4000;
const GUESS_PINS = 100;

export const DEFAULT_QUESTION = "What should change: which file, feature or error?";

export const intentOf = (text: string): string => clip(redact(text).trim().replace(/\s+/g, " "), INTENT_CHARS);

/** The spec that follows from a route and the user's words alone. */
export function specOf(prompt: string, { route, reason }: Routing, files: ReadonlyArray<string>): Spec {
  const pins = pinsOf(prompt);
  const typed = withoutPasted(prompt);
  const isPlaced = (route === "act" || route === "answer") && pins.length <= GUESS_PINS;
  const scope = isPlaced ? scopeOf(pins, files) : [];
  const guesses = isPlaced ? likelyFilesOf(typed.slice(0, GUESS_CHARS), pins, files) : [];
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
