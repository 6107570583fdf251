import { estimateTokensOfChars } from "../../domain/token-estimate.ts";
import type { Piece } from "../../measure/audit/pieces.ts";

/** A piece of the recorded context, and how large it is on each side. */
export interface Held {
  readonly piece: Piece;
  /** It rises from piece to piece. */
  readonly order: number;
  /** By the side's index. 1 is the recorded size. */
  readonly shares: Array<number>;
}

export const resize = ({ shares }: Held, byShare: number, sides: ReadonlyArray<number>): void => {
  for (const side of sides) shares[side] = (shares[side] ?? 1) + byShare;
};

/** Indentation takes few tokens, so taking it out must not count for as much as its characters. */
const squeezedCharsOf = (text: string): number => text.replace(/ {2,}/g, " ").length;

/** The share of a piece that one of its texts takes up, once `shown` stands in that text's place. */
export const textShareOf = ({ piece }: Held, recorded: string, shown: string = recorded): number => {
  const left = shown === recorded ? 1 : squeezedCharsOf(shown) / Math.max(1, squeezedCharsOf(recorded));
  return (estimateTokensOfChars(recorded.length) * left) / piece.estimate;
};
