import { withoutPasted } from "../readers/request/pasted.ts";
import { type Pin, pinsOf } from "../readers/request/pins.ts";
import { isOrderVerb, wordsOf } from "../readers/request/words.ts";
import { objectionTo } from "./rewrite.ts";
import { routeOf } from "./route.ts";
import type { Reader } from "./spec.ts";

/** "What is", "how does", "why are": the verb before its subject, which no order has. "Why not" and "how about" propose. */
const OPENS_QUESTION = /^(?:what|which|who|when|where|why|how)(?:'s| (?:[\w-]+ )?(?:is|are|was|were|does|do|did))\s/;
/** Anything that could join a second clause on, or turn to the agent. "Between A and B" joins none. */
const GOES_ON =
  /[\n,;:!?(&–—]|\.\s|\s-\s|\b(?:and|then|also|but|so|if|plus|please|pls|you|u|we|me|need|want|should|let's)\b/;
const OBJECT = /^(?:it|one|an?|the|this|that|these|those|them|some|all|my|our)$/;

/** Whether the prompt is one question with no room for an order. Whatever it is unsure of goes to the agent. */
function isBareQuestion(prompt: string): boolean {
  const text = prompt.trim().toLowerCase().replaceAll("’", "'");
  const body = text.replace(/\?$/, "").replace(/\bbetween ((?:\S+ ){1,3})and /, "between $1");
  const words = wordsOf(body);
  const runsOn = words.some((word, at) => isOrderVerb(word) && OBJECT.test(words[at + 1] ?? ""));
  // With no question mark to end it, only a question too short to hold anything else counts.
  return OPENS_QUESTION.test(body) && !GOES_ON.test(body) && !runsOn && (text.endsWith("?") || words.length <= 4);
}

const ABOUT_PROJECT = /\b(?:this|these|our|my|here|the (?:repo\w*|project|code\w*|app))\b/i;

const pointsAtProject = (prompt: string, pins: ReadonlyArray<Pin>, hasHistory: boolean): boolean =>
  ABOUT_PROJECT.test(prompt) ||
  (hasHistory && /\b(?:it|that|those)\b/i.test(prompt)) ||
  pins.some(({ kind, text }) => kind === "test" || (kind === "path" && text.includes("/")));

/** The CLI's reader. It knows enough grammar to list a request's pins, guard a rewrite and let a small model answer. */
export const CLOSE_READER: Reader = {
  name: "close",
  read: (prompt, hasHistory) => {
    const routing = routeOf(prompt, hasHistory);
    const pins = pinsOf(prompt);
    const isAsked = routing.route === "answer";
    return {
      ...routing,
      typed: withoutPasted(prompt),
      pins,
      namesSomething: pins.some(({ kind }) => kind !== "rule"),
      isGeneralQuestion: isAsked && isBareQuestion(prompt) && !pointsAtProject(prompt, pins, hasHistory),
    };
  },
  objectionTo,
};
