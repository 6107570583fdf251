import { createHash } from "node:crypto";
import { estimateTokensOfChars } from "../../core/domain/token-estimate.ts";
import type { Usage } from "../../core/domain/usage.ts";
import type { Reading } from "./dialect.ts";
import type { Reply } from "./script.ts";

/**
 * Derives usage from sizes, with an ideal prompt cache: every run of leading blocks that was sent before under the
 * same key is a cache read. Real caches also expire and have a minimum size.
 */
export const makeMeter = (): ((reading: Reading, reply: Reply) => Usage) => {
  const prefixes = new Set<string>();
  return ({ blocks, cacheKey, isWriteCounted }, reply) => {
    let prefix = cacheKey;
    let chars = 0;
    let cachedChars = 0;
    for (const block of blocks) {
      chars += block.length;
      if (prefix === undefined) continue;
      prefix = createHash("sha1").update(prefix).update(block).digest("base64");
      if (prefixes.has(prefix)) cachedChars = chars;
      prefixes.add(prefix);
    }
    const cacheRead = estimateTokensOfChars(cachedChars);
    const uncached = estimateTokensOfChars(chars) - cacheRead;
    const cacheWrite = cacheKey !== undefined && isWriteCounted ? uncached : 0;
    const output = estimateTokensOfChars(JSON.stringify([reply.text, reply.toolCalls]).length);
    return { fresh: uncached - cacheWrite, cacheWrite, cacheRead, output, ...reply.usage };
  };
};
