// The ways in which people say that a command must pass. They are read in text whose gaps are single spaces.

/** One of a comma-separated list of phrases, up to the end of a word. */
const anyOf = (phrases: string): string =>
  `(?:${phrases.trim().split(/,\s+/).join("|").replaceAll("'", "['’]")})(?![\\w'’-])`;

const upTo = (most: number, phrases: string): string => `(?:${anyOf(phrases)} ?){0,${most}}`;

const pattern = (source: string, flags = ""): RegExp => new RegExp(source, `i${flags}`);

const WORD_START = "(?<![\\w'’])";
export const BULLET = "(?:[-*•+]|\\d{1,3}[.)]) (?:\\[[ x]?\\] )?";

const TROUBLE =
  "(?:(?:type |lint |test |compile )?(?:errors?|failures?)|fail(?:ing|ed)(?: tests)?|issues|problems|violations)";
const NO_TROUBLE = `(?:no|zero|0) ${TROUBLE}`;
const WITHOUT_TROUBLE = `(?:with ${NO_TROUBLE}|(?:without|w/o) (?:any )?${TROUBLE})`;
const ZERO = "(?:0|zero)(?![.,]\\d)";

/** Only a process exits. */
const EXITS = anyOf(`
  exit(?:s|ed|ing)? (?:with )?(?:an? )?(?:exit |return )?(?:code |status )?(?:of |is |must be |should be |==? ?)?${ZERO}(?: (?:exit )?(?:code|status))?,
  exit(?:s|ed|ing)? (?:cleanly|clean|successfully|ok|with success|${WITHOUT_TROUBLE}),
  (?:(?:returns?|gives?|(?:ends?|finish(?:es)?|completes?) with|with) )?(?:an? )?(?:exit|(?:exit |return )?(?:code|status)) (?:of )?${ZERO},
  (?:(?:returns?|gives?) )?(?:a )?${ZERO} exit (?:code|status)`);

const PASSES = anyOf(`
  pass(?:es|ed|ing)?, succeed(?:s|ed|ing)?, green, successful, clean, error-free,
  (?:runs?|running|completes?|finish(?:es)?|terminates?|ends?|builds?|compiles?|type-?checks?|works?) (?:clean(?:ly)?|successfully|green|fine|ok|${WITHOUT_TROUBLE}),
  (?:(?:reports?|shows?|gives?|finds?|produces?|returns?) )?${NO_TROUBLE},
  (?:no longer|not|never|(?:does|do|is|are)n'?t|stops?) (?:fail(?:s|ing)?|error(?:s|ing)?|complain(?:s|ing)?)`);

/** Said of features and functions as often as of commands. */
const WORKS = anyOf(
  `works?, working, true, returns? (?:${ZERO}|success), ok(?:ay)?, happy, completes?, builds?, compiles?, fixed`,
);

/** A warning leaves the exit code at 0, so the command is run and the judge reads what it printed. */
const WARNS_NOT = anyOf(`
  (?:(?:reports?|shows?|gives?|produces?|emits?|(?:runs?|builds?|compiles?) with) )?(?:no|zero|0) (?:errors (?:or|and) )?warnings,
  (?:runs?|builds?|compiles?) without (?:any )?(?:errors or )?warnings, warning-free`);

/** Words between a command and what is said of it. */
const AUXILIARY = upTo(
  6,
  `both, all, each, must, should, shall, will, can, needs?, has, have, ought, got, to, is, are, be, being, gets?, goes,
  go, turns?, comes? back, back to, stays?, remains?, keeps?, continues?, still, now, also, always, finally, again,
  fully, actually, eventually, does, do, commands?`,
);

/** Words after the verdict that add nothing to it. */
const TRAILER = upTo(
  4,
  `again, too, also, as well, now, locally, cleanly, successfully, fully, completely, in full, 100%, for real, together, at the same time, here, please, for me,
  afterwards?, at the end, in this (?:repo(?:sitory)?|project), (?:before|when) you(?:'re| are)? (?:done|finish(?:ed)?|stop),
  all(?: the| its)? (?:tests|checks), ${WITHOUT_TROUBLE}, (?:and )?${EXITS}`,
);

/** What people call a check in words. */
const CHECK_NAME = `${upTo(4, "all, every, of, the, our, full, whole, unit, integration, e2e, type, test, lint")}${anyOf(
  "tests?, suite, specs, lint(?:er|ing)?, build, type-?check(?:er|s|ing)?, checks?, formatter, script, command",
)}`;

/** "The unit tests (`npm test`) pass" says no more than its span does. */
export const GLOSS = pattern(`${WORD_START}${CHECK_NAME} \\((?:via |run with )?\\uE000\\)`, "g");

const ENSURE = "(?:make|making) (?:sure|certain), ensur(?:e|ing), verify, confirm, check";
const UNTIL = "until, '?till?, so(?: that)?, such that";

/** "… until it passes", after "run `x`". */
const THEN_IT = `(?:[.;:] |,? ?(?:(?:and )?(?:fix|keep|iterate)[a-z ]{0,40}? )?${anyOf(`${UNTIL}, and(?: then)?`)} )${upTo(
  2,
  `${ENSURE}, get, make, that`,
)}(?:it|they|both|everything|${CHECK_NAME})(?:['’](?:s|re))? `;
const THEN_FIX = `,? ?(?:and|then) fix ${upTo(3, "any, all, the, every")}${anyOf(`${TROUBLE}, what(?:ever)? (?:fails|breaks)`)}`;

/** What is said of the spans before it. A noun after a span makes the span a name, unless it is surely a command. */
export const VERDICT = pattern(
  `^(?:${THEN_FIX}|(?<pronoun>${THEN_IT})?\\s?(?:[:=→-]>? ?)?(?:\\((?:all|the) [\\w ]{1,30}\\) )?(?<noun>(?:${CHECK_NAME}|step|run|target) )??${AUXILIARY}` +
    `(?:(?<warnings>${WARNS_NOT})|(?<exits>${EXITS})|(?<passes>${PASSES})|${WORKS})) ?${TRAILER}(?:\\((?:${EXITS}|${PASSES})\\))?`,
);

/** A verdict that may be about the last span of a list alone. */
export const SINGULAR = /\b(?:passes|succeeds|exits|is|runs|returns|works|has|must|should|needs|still)\b/i;

export const CLAUSE_END = pattern(
  `^ ?(?:$|[\\n.,;:!?)&+—–]|- |[^\\p{L}\\p{N}\\p{P}\\p{Co} ]|${anyOf("and, but, then, plus, as well as, while, so")})`,
  "u",
);
/** What may follow a verdict and leave it standing. An object may not: "`parse` passes the flag on". */
export const QUALIFIER = pattern(
  `^ ?(?:\\(|${anyOf(`
    without, with, within, in, inside, on, under, after, before, by, for, from, using, against, at, across, even, because,
    since, as, once, every, \\w+ times, twice, \\w+ly`)})`,
);
/** What makes a verdict one case among others. */
export const HEDGE = pattern(`^(?:,? ?${anyOf("or, unless, except")}| ?${anyOf("if, when(?:ever)?, only")})`);

const MEND = `(?:fix|repair|resolve|change|do) ${upTo(
  5,
  "all, the, any, failing, broken, remaining, type, lint, tests?, code, errors, failures, it, this, things, everything, whatever, is, needed, it takes",
)}`;
const INSIST = anyOf(`
  (?:don't|dont|do not|never) (?:stop|finish|quit), keep (?:going|working|trying|fixing|iterating|at it), continue,
  iterate, work, loop, retry`);
const DONE_WHEN =
  "(?:(?:you|it|we|this|the (?:task|work|goal))(?:'re|'s| are| is) )?(?:done|finished|stop|complete|met|success) (?:only )?(?:when|once|means|is when|if)";

/** Words before a command that only introduce it. */
export const LEAD_IN = pattern(
  `${WORD_START}(?:(?:${INSIST} |${MEND})?${anyOf(`${UNTIL}, to (?:make|get)`)} )?${upTo(
    7,
    `please, pls, just, also, now, first, next, last(?:ly)?, finally, afterwards?, eventually, (?:in|at) the end,
    after (?:that|this|(?:the|your) (?:changes?|fix|work)), when (?:you're |you are )?(?:done|finished),
    (?:can|could|would) you, (?:i|we)(?: want| need| expect|'d like)(?: you to| to)?, (?:you )?(?:must|should|need to|have to),
    try to, let's, help me, (?:the |your |my )?(?:goal|task|job) is(?: to| for)?, ${DONE_WHEN}, ${ENSURE}, see, that,
    both(?: of)?, all(?: of)?, each(?: of)?, get(?:ting)?, mak(?:e|ing), keep(?:ing)?, have, turn, (?:re-?)?run(?:ning)?, fix`,
  )}(?:(?:${CHECK_NAME}(?: in| of| from| run by)?|the|(?:the )?commands) )?$`,
);
/** A lead-in that opens a clause of its own, whatever stands before it. */
export const OPENS_CLAUSE = pattern(
  `(?:^| )${anyOf(`${UNTIL}, get, to make, (?:make|making) sure, ensur(?:e|ing), keeping, ${DONE_WHEN}`)}`,
);
/** A lead-in that states the purpose of the work, however that work is described. */
export const PURPOSE = pattern(`(?:^| )${anyOf(`${UNTIL}, (?:make|making) sure, ensuring, (?<!to )get`)}`);
export const CLAUSE_START = pattern(
  `(?:^|[\\n.,;:!?(&+—–•]|(?:^|\\s)(?:[-*]|\\d+\\)|\\[[ x]?\\]|${anyOf("and, but, then, plus, while, with")})) ?$`,
);

/** "`a` passes, and so does `b`". */
export const LIKEWISE = pattern(`^,? ?(?:and so|as) ${anyOf("does, do, is, are, must, should")} $`);

/** "`a` passes, and `b` too". */
export const AS_WELL = /^ (?:(?:does|is|must|should) )?(?:too|as well)\b/i;

/** Earlier in its clause, one of these makes a verdict forbidden or merely reported. */
export const DISOWNS = pattern(
  `n['’]t\\b|\\b${anyOf(`
    not, never, no need, dont, cannot, avoid, either, neither, nor, says?, said, states?, claims?, mentions?, explains?,
    documents?, describes?, lists?(?=:), contains?(?=:), shows?, prints?, displays?, reads?, tells?, warns?, notes?, example, pretend, assume`)}`,
);
/** And one of these makes it supposed. */
export const SUPPOSES = /\b(?:without|when|why|how)\b/i;
/** These reach across "and" to the end of their sentence. */
export const SUBORDINATES = /\b(?:(?:says?|states?|claims?|explains?|mentions?) that|if|unless|whether)\b[^,]*$/i;

/** A verdict that comes first: "these must pass:", "the tests pass with", "verify with". */
export const HEADING = pattern(
  `${WORD_START}(?:${upTo(6, `a, both, each, of, these, those, following, this, every, two, three, commands, everything, ci, code(?:base)?, project, repo, ${CHECK_NAME}, all, the`)}` +
    `${AUXILIARY}(?:${EXITS}|${PASSES}) ?${TRAILER}(?:,? ?${anyOf("with, via, using, under, on, from, in, according to, (?:when |by )?running, (?:all of )?(?:the following|these)")})?` +
    `|fix ${upTo(3, "all, the, any")}${TROUBLE} ${anyOf("from, in, reported by")}` +
    `|${anyOf(`(?:as )?(?:verif(?:y|ied)|check(?:ed)?|confirm(?:ed)?|validated?|measured)(?: it| this)? (?:with|by|via|using)(?: running)?, (?:checks?|verify|done when)(?= ?:)`)})` +
    `[ :(—–]{0,4}\\n?(?:${BULLET})?$`,
);

/** What stands between two spans of one list. */
export const JOINT = pattern(
  `^(?:[ ,]{0,3}|;(?=\\n))(?:(?:and|and then|and also|then|plus|as well as|&&?|\\+|/) ?)?(?:\\n(?:${BULLET})?)?$`,
);

/** Words that claim nothing when they are all that is left. */
export const CONNECTIVE = pattern(
  `${WORD_START}(?:${INSIST}|${anyOf(`
    and, then, also, plus, but, while, with, as well as, both, all, each, please, pls, thanks, thank you, ${ENSURE}, that,
    until, goal, ${DONE_WHEN}, (?:when )?done, the following, these, of, hold, are true, requirements, (?:acceptance |success )?criteria,
    conditions?, \\d+(?=[.)]), x(?=\\])`)})`,
  "g",
);
