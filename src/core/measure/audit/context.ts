import { estimateTokensOfChars } from "../../domain/token-estimate.ts";

/** The system prompt, the tools and the host's instructions: all that a thread holds before the first word. */
export const START = "start";
export const CONVERSATION = "conversation";
export const REMINDERS = "host reminders";
const INHERITED = "history of a fork's parent";
export const UNEXPLAINED = "unexplained";

/** A full-size image, after the provider has scaled it. */
const IMAGE_TOKENS = 1_600;
/** A block's ids and framing. */
const BLOCK_TOKENS = 15;
/** Dense text, such as a hash, runs to two characters a token. Growth past that had another cause. */
const MOST_PER_ESTIMATE = 2;

export const tokensOfBlock = (chars: number, images = 0): number =>
  estimateTokensOfChars(chars) + images * IMAGE_TOKENS + BLOCK_TOKENS;

export type Parts = ReadonlyMap<string, number>;

export const addTokens = (parts: Map<string, number>, name: string, tokens: number): void =>
  void parts.set(name, (parts.get(name) ?? 0) + tokens);

const sumOf = (parts: Parts): number => [...parts.values()].reduce((sum, tokens) => sum + tokens, 0);

/** What one thread's context is made of, followed from request to request. */
export interface Context {
  /** Something of about this size joins the next request. */
  readonly add: (part: string, tokens: number) => void;
  readonly compact: () => void;
  /** Splits a request's input, as the API counted it, among the parts. They add up to it. */
  readonly split: (input: number) => Parts;
}

/**
 * The API says how much each request grew, and the transcript says what was added in between, so estimates are needed
 * only to share out one step's growth. The start is what the first request held besides the prompt, up to
 * `mostStart`: a fork that holds no copy of its history takes its parent's start.
 */
export const makeContext = (mostStart = Number.POSITIVE_INFINITY): Context => {
  const held = new Map<string, number>();
  const coming = new Map<string, number>();

  /** Gives what is left of `growth`. */
  const shareOut = (growth: number, mostPerEstimate: number): number => {
    const estimate = sumOf(coming);
    const explained = Math.min(growth, estimate * mostPerEstimate);
    if (explained > 0) for (const [part, tokens] of coming) addTokens(held, part, (tokens / estimate) * explained);
    return growth - explained;
  };

  const open = (unspoken: number): void => {
    held.set(START, Math.min(unspoken, mostStart));
    if (unspoken > mostStart) held.set(INHERITED, unspoken - mostStart);
  };

  /** The host cleared something, such as old results or thinking. The start is the last to go. */
  const shrink = (input: number): void => {
    const start = Math.min(held.get(START) ?? 0, input);
    held.delete(START);
    const rest = sumOf(held);
    for (const [part, tokens] of held) held.set(part, rest > 0 ? (tokens / rest) * (input - start) : 0);
    held.set(START, start);
  };

  return {
    add: (part, tokens) => addTokens(coming, part, tokens),
    compact: () => {
      coming.clear();
      for (const part of held.keys()) if (part !== START) held.delete(part);
    },
    split: (input) => {
      const growth = input - sumOf(held);
      // Before the first request, and again after a compaction, the host's own text is the start.
      if (held.size <= 1) coming.delete(REMINDERS);
      if (held.size === 0) open(shareOut(growth, 1));
      else if (growth < 0) shrink(input);
      else addTokens(held, UNEXPLAINED, shareOut(growth, MOST_PER_ESTIMATE));
      coming.clear();
      return held;
    },
  };
};
