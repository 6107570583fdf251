import { Transform } from "node:stream";
import { estimateTokensOfChars } from "../../core/domain/token-estimate.ts";
import { IMAGE_CHARS } from "../../core/prune/pieces.ts";
import type { Slot } from "./slots.ts";

/** About how many more tokens a request would have held, had each slot been sent as it came. */
export const leftOutTokensOf = (slots: ReadonlyArray<Slot>, sentOf: (slot: Slot) => string): number => {
  const chars = slots.reduce((sum, slot) => {
    const sent = sentOf(slot);
    return sent === slot.text ? sum : sum + (slot.kind === "image" ? IMAGE_CHARS : slot.text.length) - sent.length;
  }, 0);
  return estimateTokensOfChars(Math.max(0, chars));
};

// "total_tokens":51200    Inside a text its quotes would be escaped.
const TOTAL = /("total_tokens":\s*)(\d+)/g;

/**
 * Codex compacts by the `total_tokens` of the last reply. Left at the pruned size, a thread would carry its pointers,
 * patches and prose long past the point where plain Codex sheds them. So that one count is raised by what was left out.
 * The counts that are billed stay. Only a line that has not ended is held, and no event is whole without it.
 */
export const makeContextCounter = (leftOutTokens: number): Transform => {
  let open = "";
  const raisedOf = (line: string): string =>
    line.includes('"response.completed"')
      ? line.replace(TOTAL, (_, key: string, count: string) => `${key}${Number(count) + leftOutTokens}`)
      : line;
  return new Transform({
    transform: (chunk: Buffer, _, done) => {
      // In latin1 each byte is a character, so a chunk may end anywhere.
      const lines = chunk.toString("latin1").split(/(?<=[\r\n])/);
      lines[0] = open + lines[0];
      open = /[\r\n]/.test(lines.at(-1)?.at(-1) ?? "") ? "" : (lines.pop() ?? "");
      done(null, Buffer.from(lines.map(raisedOf).join(""), "latin1"));
    },
    flush: (done) => done(null, Buffer.from(raisedOf(open), "latin1")),
  });
};
