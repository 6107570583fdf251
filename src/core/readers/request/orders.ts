import { correctedOf } from "./spelling.ts";
import { FUNCTION_WORDS, firstWordOf, isOrderVerb, withoutPreamble } from "./words.ts";

/** The first word is a noun after all: "build fails", "list view needs a spinner". */
const STATES_SOMETHING =
  /^\S+ (?:(?!what|which|who|how|why|if|it |that|this|me |every|any|all )\S+ )?(?:is|are|was|were|has|needs|should|must|fails|failed(?! \w+s\b)|went|keeps|seems|looks|crashes|takes|does(?:n'?t)?|isn'?t|won'?t)\b/;

/** A word that we do not know, with the ending or the object of a verb: "vendor the deps", "containerize everything". */
const UNKNOWN_VERB =
  /^(?:[a-z-]{3,}(?:i[sz]e|ify) |[a-z-]{3,}(?<!ing|ed|ly|[^s]s|time|day|ran|got|saw|found|made|took|went|wrote) (?:the|an?|all|this|these|those|our|my|every|some|up|out|it|_+)\b)/;

/** A clause from its first real word on, with that word's spelling put right. */
export const openingOf = (clause: string): string =>
  withoutPreamble(withoutPreamble(clause).replace(/^[a-z]+/, correctedOf));

/** Whether a clause opens with an order. */
export function isOrder(clause: string): boolean {
  const opening = openingOf(clause);
  const verb = firstWordOf(opening);
  if (isOrderVerb(verb)) return !STATES_SOMETHING.test(opening);
  const isStatement = /^(?:\S+ ){2,5}(?:is|are|was|were|[a-z]+n'?t)\b/.test(opening) && !/^\S+ it\b/.test(opening);
  return !FUNCTION_WORDS.has(verb) && UNKNOWN_VERB.test(opening) && !isStatement;
}
