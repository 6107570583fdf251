import { createHash } from "node:crypto";
import { estimateTokensOfChars } from "../../core/domain/token-estimate.ts";
import type { Usage } from "../../core/domain/usage.ts";
import type { Reading } from "./dialect.ts";
import type { Reply } from "./script.ts";

/**
 * Derives usage from sizes, with a prompt cache: the longest run of leading blocks that was kept under the same key is a
 * cache read. `prefixes` is the cache, and emptying it is its expiry. Real caches also have a minimum size.
 */
export const makeMeter = (prefixes: Set<string> = new Set()): ((reading: Reading, reply: Reply) => Usage) => {
  return ({ blocks, breakpoints, cacheKey, isWriteCounted }, reply) => {
    let prefix = cacheKey;
    let chars = 0;
    let cachedChars = 0;
    for (const [at, block] of blocks.entries()) {
      chars += block.length;
      if (prefix === undefined) continue;
      prefix = createHash("sha1").update(prefix).update(block).digest("base64");
      if (prefixes.has(prefix)) cachedChars = chars;
      if (breakpoints?.has(at) ?? true) prefixes.add(prefix);
    }
    const cacheRead = estimateTokensOfChars(cachedChars);
    const uncached = estimateTokensOfChars(chars) - cacheRead;
    const cacheWrite = cacheKey !== undefined && isWriteCounted ? uncached : 0;
    const output = estimateTokensOfChars(
      JSON.stringify([reply.text, reply.toolCalls]).length + (reply.thinking?.length ?? 0),
    );
    return { fresh: uncached - cacheWrite, cacheWrite, cacheRead, output, ...reply.usage };
  };
};
