import { constraintsOf, forbidsEdits } from "../readers/request/constraints.ts";
import { type Reading, readingOf } from "../readers/request/reading.ts";
import { FUNCTION_WORDS, wordSet, wordsOf } from "../readers/request/words.ts";
import { endsInQuestionMark, movesOf } from "./moves.ts";
import { isVague } from "./vague.ts";

export const ROUTES = ["act", "answer", "passthrough", "clarify"] as const;
export type Route = (typeof ROUTES)[number];

export interface Routing {
  readonly route: Route;
  readonly reason: string;
  /** The request is not prose, so no model is asked about it. */
  readonly isFinal?: true;
}

/** `/review 214` and `!ls` belong to the host. `/api/users returns 500` is a sentence. */
const HOST_COMMAND = /^(?:\/[a-z][\w:-]*(?:\s|$)|![a-z./])/i;

/** A turn of conversation, which only the thread can give a meaning. */
const SMALL_TALK = wordSet(`
  yes yeah yep yup y no nope n ok okay k sure thanks thank thx ty you cheers great good nice cool perfect lgtm looks
  sounds go ahead on continue proceed carry keep going please pls hi hello hey there morning that that's thats worked
  works it fine right never mind nevermind nvm stop wait hmm lol done a lot so much again try option the first second one`);

const isEnglish = (words: ReadonlyArray<string>): boolean =>
  words.some((word) => word.length > 1 && FUNCTION_WORDS.has(word));

function routingOf(reading: Reading, words: ReadonlyArray<string>): Routing {
  const moves = new Set(reading.sentences.flatMap(movesOf));
  const constraints = constraintsOf(reading);
  const isReadOnly = constraints.some(({ text }) => forbidsEdits(text));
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
 * The route by rules alone. The costly mistakes are to ask about a clear request and to forbid edits to one that wants
 * them, so `clarify` needs a request made of empty words only, and one order anywhere outweighs every question.
 */
export function routeOf(prompt: string, hasHistory: boolean): Routing {
  if (HOST_COMMAND.test(prompt.trimStart()))
    return { route: "passthrough", reason: "it is a command of the host", isFinal: true };
  const reading = readingOf(prompt);
  const words = reading.sentences.flatMap((sentence) => wordsOf(sentence.plain));
  if (words.length === 0 || /^\w+:\/\/\S+$/.test(prompt.trim()))
    return { route: "passthrough", reason: "it holds no typed words", isFinal: true };

  const { hasPaste } = reading;
  if (!hasPaste && words.every((word) => SMALL_TALK.has(word))) {
    return { route: "passthrough", reason: "it is a turn of conversation", isFinal: true };
  }
  const routing = routingOf(reading, words);
  if (hasPaste || routing.route === "answer" || !isVague(words)) return routing;
  return hasHistory
    ? { route: "act", reason: "the earlier turns say what it refers to" }
    : { route: "clarify", reason: "it does not say what to change" };
}
