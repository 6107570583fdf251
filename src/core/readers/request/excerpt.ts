import { clip } from "../../domain/clip.ts";

/**
 * Words with which people set a limit or lift one. They only rank what to keep when not all of it fits: a sentence that
 * has one is never taken for a rule.
 */
const CUES = [
  /\b(?:never|always|must|only|not?|don.?t|can.?t|avoid|without|except|unless|instead|keep|leave|rules?|from now)\b/i, // never push
  /\b(?:forget|ignore|scratch|actually|allowed|you (?:can|may)|feel free|is (?:fine|ok)|off.limits)\b/i, // forget that
  /\b(?:nunca|siempre|sempre|n[aã]o|sin|sem|jamais|toujours|pas|sans|non|mai|nie|nicht|niemals|immer|kein\w*|ohne)\b/i, // nie pushen
  /(?:^|\s)(?:не|никогда|всегда)\s|不|别|禁止|必须|ないで|必ず|지 ?마/i, // 不要改数据库
];

export const hasCue = (text: string): boolean => CUES.some((cue) => cue.test(text));

/** What a text is about, in any script: its longer words, or pairs of characters where words are not set apart. */
export const termsOf = (text: string): ReadonlyArray<string> =>
  text.toLowerCase().match(/[\u3040-\u9FFF]{2}|[^\s\p{P}\p{S}\u3040-\u9FFF]{4,40}/gu) ?? [];

/** The same for every line of a log, whatever its numbers. */
export const shapeOf = (text: string): string => text.trim().replace(/\d+/g, "0");

/** The text in pieces that each end with a sentence or a line. Joined, they are the text. */
export const sentencesOf = (text: string): ReadonlyArray<string> => text.split(/(?<=[.!?] |[\n。！？])(?![\r\n])/);

const GAP = " […] ";
/** Enough to say what the rest is: "Is this blog's advice any good?" */
const END_CHARS = 240;

const isProse = (sentence: string): boolean => sentence.replace(/[\p{L}\s]/gu, "").length < sentence.length / 4;

const scoresOf = (sentences: ReadonlyArray<string>, subjects: ReadonlySet<string>): ReadonlyArray<number> => {
  const counts = new Map<string, number>();
  for (const shape of sentences.map(shapeOf)) counts.set(shape, (counts.get(shape) ?? 0) + 1);
  let heading = 0;
  return sentences.map((sentence) => {
    const isTelling = hasCue(sentence) || termsOf(sentence).some((term) => subjects.has(term));
    const own = (isTelling ? 2 : Number(/[\d`/_]/.test(sentence))) + (isProse(sentence) ? 2 : 0);
    const score = counts.get(shapeOf(sentence)) === 1 ? own : -1;
    // The items under "Do not touch:" count as much as it does.
    if (/^\s*(?:[-*•]|\d+[.)])\s/.test(sentence)) return Math.max(score, heading);
    heading = /:\s*$/.test(sentence) ? score : 0;
    return score;
  });
};

/**
 * A prompt in at most `maxChars`, with each cut marked. It keeps the opening and the end, which say what a paste is for.
 * Between them come whole sentences: first those with a cue or on one of `subjects`, then those nearest to an end.
 */
export const excerptOf = (prompt: string, maxChars: number, subjects: ReadonlySet<string> = new Set()): string => {
  if (prompt.length <= maxChars) return prompt;
  const sentences = sentencesOf(prompt);
  const last = sentences.length - 1;
  const endChars = Math.min(END_CHARS, Math.floor(maxChars / 3));
  const kept = new Map([0, last].map((at) => [at, clip(sentences[at] ?? "", endChars)]));
  const scores = scoresOf(sentences, subjects);
  const depthOf = (at: number): number => Math.min(at, last - at);
  const ranked = [...sentences.keys()].sort((a, b) => (scores[b] ?? 0) - (scores[a] ?? 0) || depthOf(a) - depthOf(b));

  let room = maxChars - [...kept.values()].join(GAP).length;
  const keep = (at: number, text: string): void => {
    const isJoined = kept.has(at) || kept.has(at - 1) || kept.has(at + 1);
    const cost = text.length - (kept.get(at)?.length ?? 0) + (isJoined ? 0 : GAP.length);
    if (cost > room || text === "") return;
    room -= cost;
    kept.set(at, text);
  };
  // "Hi." says nothing of what follows, so the opening is as many sentences as its room holds.
  let openingChars = 0;
  for (const [at, sentence] of sentences.entries()) {
    openingChars += sentence.length;
    if (openingChars > endChars) break;
    keep(at, sentence);
  }
  for (const at of ranked) keep(at, sentences[at] ?? "");
  // Room that no whole sentence could use goes to the best one that is not whole.
  const best = ranked.find((at) => kept.get(at) !== sentences[at]) ?? 0;
  if (room > END_CHARS) keep(best, clip(sentences[best] ?? "", (kept.get(best)?.length ?? 0) + room - GAP.length));
  return clip(sentences.map((_, at) => kept.get(at) ?? (kept.has(at - 1) ? GAP : "")).join(""), maxChars);
};
