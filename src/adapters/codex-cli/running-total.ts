import { NO_USAGE, type Usage } from "../../core/domain/usage.ts";

/** One turn's share of a thread's running total. A counter that fell was no running total: it is the turn's own. */
export const turnShareOf = (total: Usage, before: Usage = NO_USAGE): Usage => {
  const share = {
    fresh: total.fresh - before.fresh,
    cacheWrite: total.cacheWrite - before.cacheWrite,
    cacheRead: total.cacheRead - before.cacheRead,
    output: total.output - before.output,
  };
  return Object.values(share).some((count) => count < 0) ? total : share;
};
