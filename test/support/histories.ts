import type { Piece } from "../../src/core/prune/history.ts";
import { inputPiecesOf, resultPieceOf, wordsOf } from "../../src/core/prune/pieces.ts";

/** One reply with one call, and its result. */
export const stepOf = (n: number | string, given = {}): Piece[] => {
  const {
    tool = "Read",
    input = { file_path: `f${n}.ts` },
    chars = 10_000,
    isFailure = false,
    thinking = 0,
  } = given as any;
  const { text = `${n} `.padEnd(chars, "x") } = given as any;
  const call = { id: `c${n}`, tool, input };
  return [
    { kind: "reply", id: `r${n}`, chars: 0 },
    ...(thinking ? [{ kind: "thinking" as const, id: "", chars: thinking }] : []),
    ...inputPiecesOf(call),
    resultPieceOf(call, text, isFailure),
  ];
};

export const stepsOf = (from: number, to: number, given = {}) =>
  Array.from({ length: to - from }, (_, at) => stepOf(from + at, given)).flat();

/** A reply in prose, and the user's next prompt. */
export const promptOf = (reply: string, text: string): Piece[] => [
  { kind: "reply", id: reply, chars: 0 },
  wordsOf(text.length, text),
];
