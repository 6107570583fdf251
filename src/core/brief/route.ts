import { constraintsOf, forbidsEdits } from "../readers/request/constraints.ts";
import { type Reading, readingOf } from "../readers/request/reading.ts";
import { FUNCTION_WORDS, wordsOf } from "../readers/request/words.ts";
import { endsInQuestionMark, movesOf } from "./moves.ts";
import { type Routing, untouchedOf, vagueOf } from "./triage.ts";

const isEnglish = (words: ReadonlyArray<string>): boolean =>
  words.some((word) => word.length > 1 && FUNCTION_WORDS.has(word));

function routingOf(reading: Reading, words: ReadonlyArray<string>): Routing {
  const moves = new Set(reading.sentences.flatMap(movesOf));
  const constraints = constraintsOf(reading);
  const isReadOnly = constraints.some(forbidsEdits);
  if (isReadOnly && (moves.has("ask") || !moves.has("order"))) return { route: "answer", reason: "it forbids edits" };
  if (moves.has("order")) return { route: "act", reason: "it gives an order" };
  if (moves.has("ask")) return { route: "answer", reason: "it asks a question and gives no order" };
  if (moves.has("look")) return { route: "act", reason: "it orders a search" };
  if (moves.has("wish")) return { route: "act", reason: "it says how things should be" };
  if (reading.sentences.some(endsInQuestionMark)) return { route: "answer", reason: "it ends in a question mark" };
  if (reading.hasPaste) return { route: "passthrough", reason: "it is pasted output with no order" };
  if (moves.has("trouble")) return { route: "act", reason: "it reports a fault" };
  if (constraints.length > 0) return { route: "act", reason: "it sets a rule" };
  const isAboutProject = words.length >= 4 && isEnglish(words) && !words.some((word) => /^i(?:'?m|'ll)?$/.test(word));
  return isAboutProject
    ? { route: "act", reason: "it describes a piece of work" }
    : { route: "passthrough", reason: "its purpose is in doubt" };
}

/**
 * The route by rules alone. The costly mistake is to ask about a clear request, so
 * `clarify` needs a request made of empty words only, and one order anywhere outweighs every question.
 */
export function routeOf(prompt: string, hasHistory: boolean): Routing {
  const reading = readingOf(prompt);
  const words = reading.sentences.flatMap((sentence) => wordsOf(sentence.plain));
  const untouched = untouchedOf(prompt, words, reading.hasPaste);
  if (untouched !== undefined) return untouched;
  const routing = routingOf(reading, words);
  return reading.hasPaste || routing.route === "answer" ? routing : (vagueOf(words, hasHistory) ?? routing);
}
