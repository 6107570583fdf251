import { estimateTokensOfChars } from "../../core/domain/token-estimate.ts";
import { countsOf } from "../../core/domain/usage.ts";
import { CODEX_CACHE_LIFE_MS } from "../../core/thread/codex-result.ts";
import type { Body, Item } from "./body.ts";
import { isModels } from "./slots.ts";
import type { Thread } from "./thread.ts";

/** The provider's last count, and an estimate for what has changed since. */
export const tokensOf = ({ lastReply }: Thread, chars: number): number => {
  if (!lastReply?.usage || !lastReply.chars) return estimateTokensOfChars(chars);
  const counted = countsOf(lastReply.usage).totalInput;
  const grown = chars - lastReply.chars;
  return grown >= 0 ? counted + estimateTokensOfChars(grown) : Math.round((counted * chars) / lastReply.chars);
};

/** Codex stamps each prompt and result, in seconds. The last one before a reply tells when that request left. */
const lastAskedAtOf = (items: ReadonlyArray<Item>): number =>
  items
    .slice(0, Math.max(0, items.findLastIndex(isModels)))
    .map((item) => (item.internal_chat_message_metadata_passthrough as Item | null | undefined)?.create_time)
    .reduce<number>((latest, seconds) => (typeof seconds === "number" ? seconds * 1000 : latest), 0);

/** Whether the provider has lost the thread's cache. Plain Codex may have used it since we did. Not knowing is no. */
export const isColdAt = (nowMs: number, { lastAccepted }: Thread, { items, model }: Body): boolean => {
  const usedAt = Math.max(lastAccepted?.at ?? 0, lastAskedAtOf(items));
  return (usedAt > 0 && nowMs - usedAt > CODEX_CACHE_LIFE_MS) || (lastAccepted?.model ?? model) !== model;
};
