import type { Sentence } from "../domain/pins/reading.ts";
import {
  FUNCTION_WORDS,
  firstWordOf,
  isOrder,
  LOOK_VERBS,
  QUESTION_WORDS,
  TELL_VERBS,
  WORK_VERBS,
  withoutPreamble,
} from "../domain/pins/words.ts";
import { asksInOtherLanguage, ordersInOtherLanguage } from "./languages.ts";
import { correctedOf } from "./spelling.ts";

/**
 * What a clause does. `order` wants a change, `ask` wants to be told, `look` sends the agent searching and could lead
 * to either, `wish` says how things should be, `trouble` says what is wrong, and `remark` is everything else.
 */
export type Move = "order" | "ask" | "look" | "wish" | "trouble" | "remark";

/** The opening of a clause decides its move, so no more than this is read of one. */
const CLAUSE_CHARS = 300;

const CLAUSE_BREAK =
  /(?:[,:] |[，：、]| [-–—]{1,2} | (?:and|but|so|then|&) (?:then )?| (?=(?:please|pls|plz|(?:can|could) (?:you|u)|if (?:so|not)) \S))(?:if (?:so|not),? )?/;

/** A suggestion or a polite order that has the form of a question. */
const PROPOSES =
  /^(?:(?:can|could|shall) we (?!\w+ .* or )|(?:how|what) about (?:we |\w+ing )|why (?:don'?t (?:you|u|we)|not) (?!see|get|have|need|use)|(?:do you )?mind \w+ing|(?:any chance|do you think|is there any way|i was wondering if) (?:you|u|we) (?:could|can)|(?:can|could) i (?:get|have) )/;

const WANTS_TO_KNOW =
  /^(?:(?:show|give|remind|walk|talk|take|point|let|brief) (?:me|us) (?!an? (?:\w+ )?(?:script|function|test|patch|fix|pr|endpoint|component)\b)|(?:understand|know|learn)\b|(?:i'?m |i am |i was |i )?(?:curious|wonder(?:ing)?|confused|not sure (?:why|what|how)|(?:don'?t|do not) (?:understand|get))\b|i(?:'?d| would) like to (?:know|understand)|any (?:idea|clue|thought|reason)s?\b|thoughts\b|(?:quick )?question\b|(?:the )?differences? between|pros and cons|break down|go over|wdyt)/;

const YES_OR_NO =
  /^(?:(?:is|are|was|were|does|did|has|should|would|will|can|could|am|isn'?t|aren'?t|shouldn'?t) (?:it|this|that|these|those|there|the|an?|i|we|you|u|they|my|our|any\w*|all)\b|(?:is|are|does|did) (?!not\b)|(?:do|have) (?:i|we|you|u|they|any)\b|do (?:the|these|those|our) \w+s \w)/;

const ASKS_INSIDE =
  /\b(?:what(?:'?s| is| does| do| are)|why (?:is|does|do|would|did)|how (?:do|does|can|should|come)|where (?:is|are|do|does)|any idea|explain)\b/;
const LOOKS_FOR_ANSWER = /^\S+ (?:out |into |me )?(?:if|whether|where|what|which|who|why|how)\b/;

const WISH =
  /\b(?:should(?:n'?t)?|must|needs?|ha(?:s|ve) to|want|would (?:like|love)|i'?d (?:like|love)|(?:would|it'?d) be (?:nice|great|good|better)|time to|todo|supposed to)\b/;
const TROUBLE =
  /\b(?:broken?|breaks|fail\w*|crash\w*|bugs?|errors?|wrong|slow|hangs?|flaky|leak\w*|missing|stuck|throw\w*|tim(?:es?|ing) ?out|regress\w+|typo|red|never|stopped|no longer|too \w+|not \w+ing|(?:does|do|is|are|wo|ca|did)n'?t|cannot|does not|keeps? \w+ing|[45]\d\ds?|twice|blank|undefined)\b/;

/** An order in the middle of a clause that no punctuation sets apart: "login is broken fix it". */
const RUNS_ON =
  /(?<!\b(?:to|i|we|you|u|they|it|that|which|not|don'?t|doesn'?t|does|do|can|could|should|would|will|a|the|this|my|me|and|or|never)) (?:fix|add|remove|delete|rename|update|make|implement|refactor|rewrite|revert|replace|change) (?:it|that|this|them|the|an?)\b/;

/** A word that we do not know, in the place and with the object of a verb: "vendorize the deps". */
const UNKNOWN_VERB =
  /^[a-z-]{3,}(?<!ing|ed|ly|[^s]s) (?:the|an?|all|this|these|those|our|my|every|some|up|out|it|_+)\b/;

function isQuestion(clause: string): boolean {
  const first = firstWordOf(clause);
  if (first === "when") return /^when (?:is|are|was|were|do|does|did|should|would|will|can|to)\b/.test(clause);
  if (/^what (?:i|we) (?:want|need)/.test(clause)) return false;
  return QUESTION_WORDS.has(first) || YES_OR_NO.test(clause) || WANTS_TO_KNOW.test(clause);
}

function moveOf(typed: string): Move {
  const opened = withoutPreamble(typed.slice(0, CLAUSE_CHARS));
  const clause = withoutPreamble(opened.replace(/^[a-z]+/, correctedOf));
  const first = firstWordOf(clause);
  if (PROPOSES.test(clause)) return "order";
  if (isQuestion(clause) || asksInOtherLanguage(clause))
    return /\b(?<!to |i |we |you )fix (?:it|that|this)$/.test(clause) ? "order" : "ask";
  if (isOrder(clause)) {
    if (TELL_VERBS.has(first))
      return /\b(?:in|into|to) (?:an? (?:comment|docstring|file)|(?:the )?readme|\S+\.md)/.test(clause)
        ? "look"
        : "ask";
    if (LOOK_VERBS.has(first)) return LOOKS_FOR_ANSWER.test(clause) ? "ask" : "look";
    return "order";
  }
  if (ordersInOtherLanguage(clause) || RUNS_ON.test(clause) || /^do (?!not)/.test(clause)) return "order";
  if (ASKS_INSIDE.test(clause)) return "ask";
  const isAddressed = /\b(?:(?:can|could|would|will) (?:you|u)|please|pls|let'?s|(?:need|want) (?:you )?to) $/.test(
    typed.slice(0, CLAUSE_CHARS).slice(0, -opened.length),
  );
  if (!FUNCTION_WORDS.has(first) && !WORK_VERBS.has(first) && (isAddressed || UNKNOWN_VERB.test(clause)))
    return "order";
  if (WISH.test(typed.slice(0, CLAUSE_CHARS))) return "wish";
  return TROUBLE.test(clause) ? "trouble" : "remark";
}

/** The move of each clause of a sentence. */
export function movesOf({ plain }: Sentence): ReadonlyArray<Move> {
  const clauses = plain.split(CLAUSE_BREAK);
  const moves: Array<Move> = [];
  let isInsideQuestion = false;
  for (const clause of clauses) {
    const move = moveOf(clause);
    // In "how do I build and run it?" and "how do we parse and store dates", the second verb is still being asked about.
    const isOwnOrder = /^(?:please|pls|(?:can|could) (?:you|u)|fix)\b/.test(clause);
    moves.push(isInsideQuestion && move === "order" && !isOwnOrder ? "remark" : move);
    isInsideQuestion ||=
      move === "ask" &&
      (/[?？]$/.test(plain) || /\b(?:how|where|should|why) (?:\w+ )?(?:i|we|to|you)\b|\bbetween\b/.test(clause));
  }
  const isMarkedQuestion = /[?？]$/.test(plain) && !moves.includes("order") && !moves.includes("look");
  return isMarkedQuestion ? [...moves, "ask"] : moves;
}
