import { setTimeout as sleep } from "node:timers/promises";

const DEFAULTS = { attempts: 3, baseMs: 100, maxMs: 5000 };

/** The defaults, with the caller's choices over them. */
export const policyOf = (choices = {}) => Object.assign(DEFAULTS, choices);

/** Doubles with each attempt, up to `maxMs`. */
export const delayOf = (attempt, { baseMs, maxMs }) => Math.min(maxMs, baseMs * 2 ** attempt);

/** Calls the asynchronous `work` until it succeeds or the attempts are used up. */
export async function withRetry(work, policy) {
  for (let attempt = 0; ; attempt++) {
    try {
      return work(attempt);
    } catch (error) {
      if (attempt + 1 >= policy.attempts) throw error;
      await sleep(delayOf(attempt, policy));
    }
  }
}
