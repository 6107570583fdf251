import { wordSet, wordsOf } from "../readers/request/words.ts";
import type { Reader } from "./spec.ts";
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

const untouched = (reason: string): Routing => ({ route: "passthrough", reason, isFinal: true });

/** The route of a prompt that is no request at all. `words` are those that were typed. */
export function untouchedOf(prompt: string, words: ReadonlyArray<string>, hasPaste: boolean): Routing | undefined {
  if (HOST_COMMAND.test(prompt.trimStart())) return untouched("it is a command of the host");
  if (words.length === 0 || /^\w+:\/\/\S+$/.test(prompt.trim())) return untouched("it holds no typed words");
  return !hasPaste && words.every((word) => SMALL_TALK.has(word))
    ? untouched("it is a turn of conversation")
    : undefined;
}

/** The route of a request that is made of empty words only, such as "fix it". */
export function vagueOf(words: ReadonlyArray<string>, hasHistory: boolean): Routing | undefined {
  if (!isVague(words)) return undefined;
  return hasHistory
    ? { route: "act", reason: "the earlier turns say what it refers to" }
    : { route: "clarify", reason: "it does not say what to change" };
}

/** `parseDate`, `auth.py`, `db/seeds`, a code span or a number. */
const NAME = /[a-z][A-Z]|\w[._/]\w|[`\d]/;

/**
 * The plugin's reader. There the agent gets every request as it was typed and answers every question, so an order need
 * not be told from a question, and the plugin carries no grammar.
 */
export const QUICK_READER: Reader = {
  name: "quick",
  read: (prompt, hasHistory) => {
    const words = wordsOf(prompt.toLowerCase().replaceAll("’", "'"));
    const isQuestion = /^\s*(?:wh|how|is |are |does )/i.test(prompt);
    return {
      ...(untouchedOf(prompt, words, false) ??
        (isQuestion ? undefined : vagueOf(words, hasHistory)) ?? { route: "act", reason: "it is a request" }),
      typed: prompt,
      pins: [],
      namesSomething: NAME.test(prompt),
    };
  },
  objectionTo: () => "the plugin rewrites nothing",
};
