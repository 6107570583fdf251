import { FUNCTION_WORDS, isOrderVerb, LOOK_VERBS, TELL_VERBS, WORK_VERBS } from "./words.ts";

const KNOWN = [...TELL_VERBS, "what", "where", "which", "why", "how", "does", "please", ...WORK_VERBS, ...LOOK_VERBS];

/** Below this length a dropped or doubled letter makes another real word too often; only a swap is trusted there. */
const SLIP_CHARS = 6;

function isSlipOf(word: string, known: string): boolean {
  let at = 0;
  while (at < word.length && word[at] === known[at]) at++;
  const isSwap = word[at] === known[at + 1] && word[at + 1] === known[at] && word.slice(at + 2) === known.slice(at + 2);
  if (isSwap) return true;
  // A difference in the last letter is grammar ("updates", "updated"), and no slip.
  if (known.length < SLIP_CHARS || at === 0 || at >= word.length - 1) return false;
  const [rest, knownRest] = [word.slice(at + 1), known.slice(at + 1)];
  const isWrongLetter = rest === knownRest && known.length > SLIP_CHARS;
  return isWrongLetter || rest === known.slice(at) || word.slice(at) === knownRest;
}

/** The verb or question word that a mistyped word stands for ("udpate", "expalin", "waht"), or the word itself. */
export function correctedOf(word: string): string {
  if (word.length < 3 || FUNCTION_WORDS.has(word) || isOrderVerb(word)) return word;
  return KNOWN.find((known) => Math.abs(known.length - word.length) <= 1 && isSlipOf(word, known)) ?? word;
}
