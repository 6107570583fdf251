// The ways in which people say that a command must pass. In a phrase, a space is any gap within a line.

const anyOf = (phrases: string): string =>
  `(?:${phrases
    .trim()
    .split(/,\s+/)
    .join("|")
    .replaceAll("'", "['’]")
    .replaceAll(" ", "[ \\t]")})(?![\\p{L}\\p{N}_'’-])`;

const upTo = (most: number, phrases: string): string => `(?:${anyOf(phrases)} ?){0,${most}}`;

const TROUBLE = "(?:any )?(?:(?:type |lint |test )?errors?|failures?|failing(?: tests)?|issues|problems|violations)";
const NONE = "(?:no|zero|0)";

/** Words between a command and what is said of it. */
const AUXILIARY = upTo(
  6,
  `both, all, each, must, should, shall, will, can, needs?, has, have, ought, to, is, are, be, being, gets?, goes, go,
  turns?, comes? back, back to, stays?, remains?, keeps?, continues?, still, now, also, always, finally, again, fully,
  actually, does, do, commands?`,
);
/** A noun after a span makes the span a name, unless it is surely a command. */
const NOUN = anyOf("(?:test )?suites?, scripts?, checks?, tests?, step, run, build, target");

/** Only a process exits. */
const EXITS = anyOf(`
  exit(?:s|ed|ing)? (?:with )?(?:an? )?(?:exit |return )?(?:code |status )?(?:of |is |= ?|== )?(?:0|zero)(?: (?:exit )?(?:code|status))?(?![.,]\\d),
  exit(?:s|ed|ing)? (?:cleanly|clean|successfully|ok|with success),
  (?:returns?|gives?|ends? with|finish(?:es)? with|with)? ?(?:an? )?(?:exit|return) (?:code|status) (?:of )?(?:0|zero),
  (?:returns?|gives?)? ?(?:a )?(?:0|zero) exit (?:code|status)`);
const PASSES = anyOf(`
  pass(?:es|ed|ing)?, succeed(?:s|ed|ing)?, green, successful, clean, (?:error|warning)-free,
  (?:runs?|completes?|finish(?:es)?|builds?|compiles?) (?:clean(?:ly)?|successfully|green|fine|ok|without ${TROUBLE}|with ${NONE} ${TROUBLE}),
  (?:reports?|shows?|gives?|finds?|produces?)? ?${NONE} ${TROUBLE}, (?:no longer|not|never|doesn't|don't|stops?) (?:fail(?:s|ing)?|error(?:s|ing)?)`);
/** Said of features and functions as often as of commands. */
const WORKS = anyOf(
  "works?, working, returns? (?:0|zero|success), ok(?:ay)?, happy, completes?, builds?, compiles?, fixed",
);

/** Words after the verdict that add nothing to it. */
const TRAILER = upTo(
  4,
  `again, too, also, as well, now, locally, cleanly, successfully, fully, completely, in full, here, please,
  with ${NONE} ${TROUBLE}, without ${TROUBLE}, (?:and |with )?${EXITS}`,
);

/** "… until it passes", after "run `x`". */
const THEN_IT = `,? ?${anyOf("until, till, so(?: that)?, and(?: then)?(?: (?:make sure|ensure|check|verify|confirm|get|make)(?: that)?)?, (?:and )?fix [a-z ]{1,40}? (?:until|till|so(?: that)?)")} ${anyOf("it, they, everything, all(?: the)? tests, the tests")}(?:['’]s)? `;

/** What is said of the spans before it. */
export const VERDICT = new RegExp(
  `^ ?(?<pronoun>${THEN_IT})?(?:[:=→-]>? ?)?(?<noun>${NOUN} )??${AUXILIARY}(?:(?<exits>${EXITS})|(?<passes>${PASSES})|${WORKS}) ?${TRAILER}(?:\\((?:${EXITS}|${PASSES})\\))?`,
  "iu",
);

/** A verdict that can only be about one thing. */
export const SINGULAR = /\b(?:passes|succeeds|exits|is|runs|returns|works|has|must|should|needs|still)\b/i;

export const CLAUSE_END = new RegExp(
  `^ ?(?:$|[\\n.,;:!)&+—–]|- |${anyOf("and, but, then, plus, as well as, while, so")})`,
  "iu",
);
/** What may follow a verdict and leave it standing. An object may not: "`parse` passes the flag on". */
export const QUALIFIER = new RegExp(
  `^ ?(?:\\(|${anyOf("without, with, within, in, on, under, after, before, by, for, from, using, against, at, across, every, \\w+ times, twice, \\w+ly")})`,
  "iu",
);
/** What makes a verdict one case among others. */
export const HEDGE = new RegExp(`^,? ?(?:\\?|${anyOf("or, if, when(?:ever)?, unless, only, even, except")})`, "iu");

const WORK = `(?:fix|repair|resolve) ${upTo(4, "all, the, any, failing, broken, remaining, tests?, code, errors, failures, it, things, everything, whatever, is, build")}`;
const INSISTS = anyOf(`
  (?:don't|do not|never) (?:stop|finish|quit), keep (?:going|working|trying|fixing|iterating|at it), continue, iterate, work, loop, retry`);

/** Words before a command that only introduce it. */
export const LEAD_IN = new RegExp(
  `(?<![\\p{L}\\p{N}'’])(?:(?:${INSISTS} |${WORK})?${anyOf("until, till, so(?: that)?, such that, to (?:make|get)")} )?${upTo(
    6,
    `please, just, also, finally, first, now, make (?:sure|certain), ensur(?:e|ing), verify, confirm, check, see, that, both, all(?: of)?,
    each(?: of)?, get(?:ting)?, mak(?:e|ing), keep(?:ing)?, have, turn, (?:i|we) (?:want|need), (?:re-?)?run(?:ning)?, fix, the, commands?,
    (?:(?:you're|you are|it's|it is|we're) )?(?:done|finished|stop|complete) (?:when|once|means), (?:the )?goal is(?: to| for)?`,
  )}$`,
  "iu",
);
/** A lead-in that opens a clause of its own, whatever stands before it. */
export const OPENS_CLAUSE = new RegExp(
  `(?:^| )${anyOf("until, till, so, such that, to (?:make|get), make sure, ensuring, keeping")}`,
  "iu",
);
export const CLAUSE_START = /(?:^|[\n.,;:!(&+—–•]|(?:^|\s)(?:[-*]|\d+\)|\[[ x]?\]|and|but|then|plus|while|with)) ?$/i;

/** Earlier in its clause, one of these makes a verdict something reported, supposed or forbidden. */
export const UNASSERTED =
  /\b(?:not|never|no need|dont|cannot|avoid|without|if|unless|whether|when|why|how|either|neither|nor|says?|said|states?|claims?|mentions?|explains?|documents?|describes?|shows?|prints?|displays?|reads?|tells?|warns?|notes?|example|pretend|assume)\b|n['’]t\b/i;

const SUBJECT = upTo(
  6,
  `make sure, ensure, get, make, until, that, all, both, each, of, the, these, those, following, this, every, two, three, unit, tests?,
  suite, commands?, checks?, build, lint(?:er)?, everything, ci`,
);

/** A verdict that comes first: "these must pass:", "the tests pass with", "verify with". */
export const HEADING = new RegExp(
  `(?<![\\p{L}\\p{N}'’])(?:${SUBJECT}${AUXILIARY}(?:${EXITS}|${PASSES}) ?${TRAILER}(?:,? ?${anyOf("with, via, using, under, on, from, according to, (?:when |by )?running, the following, these")})?` +
    `|${anyOf("(?:as )?(?:verif(?:y|ied)|check(?:ed)?|confirm(?:ed)?|validated?|measured)(?: it| this)? (?:with|by|via|using)(?: running)?, checks?(?= ?:), done when(?= ?:)")})` +
    `[ :(—–]{0,4}(?:\\n\\s*)?(?:(?:[-*•]|\\d+[.)]) (?:\\[[ x]?\\] )?)?$`,
  "iu",
);

/** What stands between two spans of one list. */
export const JOINT =
  /^[ ,;]{0,3}(?:(?:and|and then|and also|then|plus|as well as|&&?|\+) ?)?(?:\n\s*(?:(?:[-*•]|\d+[.)]) (?:\[[ x]?\] )?)?)?$/i;

/** Words that claim nothing when they are all that is left. */
export const CONNECTIVE = new RegExp(
  `(?<![\\p{L}\\p{N}])(?:${INSISTS}|${anyOf(`
    and, then, also, plus, but, while, with, as well as, both, all, each, please, thanks, thank you, make sure, ensure, that, until, goal,
    done(?: when)?, the following, these, of, requirements, (?:acceptance |success )?criteria, conditions?, \\d+(?=[.)]), x(?=\\])`)})`,
  "giu",
);
