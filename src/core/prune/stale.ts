import { type Batch, cutsOf, endOf, type History, type Piece } from "./history.ts";
import { MIN_PIECE_CHARS } from "./pieces.ts";
import { keptResultsOf, secondReadsOf } from "./second-reads.ts";

/** What a pointer is taken to cost before its path is known. */
const POINTER_CHARS = 170;

/** What a batch would do if it were made now. */
export interface Stale {
  readonly pieces: ReadonlyArray<Piece>;
  readonly keptResults: number;
  /** How often pruned text has been read again since the last batch. */
  readonly secondReads: number;
  /** What the batch would take out of the request, thinking included, and what it would leave of the history. */
  readonly savedChars: number;
  readonly leftChars: number;
  /** Each stale character, times the requests that have carried it since it went stale or since the last batch. */
  readonly carriedChars: number;
}

const isReplaceable = ({ kind, chars, isKept, leansOn }: Piece): boolean =>
  (kind === "input" || kind === "result" || kind === "image") &&
  !isKept &&
  // A result with gaps goes with the pieces that it leans on, however short it is.
  (chars >= MIN_PIECE_CHARS || leansOn !== undefined);

/** The replies that have come since each of the calls was answered, latest call first. */
const agesOf = (history: History): ReadonlyMap<string, number> => {
  const ages = new Map<string, number>();
  let replies = 0;
  for (const { kind, call } of history.toReversed()) {
    if (kind === "reply") replies++;
    else if (kind !== "input" && call !== undefined && !ages.has(call)) ages.set(call, replies);
  }
  return ages;
};

export const staleOf = (history: History, batches: ReadonlyArray<Batch>): Stale => {
  const last = batches.at(-1);
  const cuts = cutsOf(batches);
  const lastAt = last === undefined ? -1 : endOf(history, last.after);
  const repliesSince = history.filter(({ kind }, at) => kind === "reply" && at > lastAt).length;
  const calls = [...agesOf(history)];
  const secondReads = secondReadsOf(history, batches);
  const keptResults = keptResultsOf(last, secondReads.length, calls.filter(([, age]) => age < repliesSince).length);
  const keptCalls = new Set([
    // A result of age 0 has not been read yet.
    ...calls.filter(([, age], rank) => rank < keptResults || age === 0).map(([call]) => call),
    ...[...secondReads, ...history.filter(({ isFailure }) => isFailure).slice(-1)].map(({ call }) => call ?? ""),
  ]);

  const pieces: Array<Piece> = [];
  const leanedOn = new Set<string>();
  const seen = new Set<string>();
  let [savedChars, leftChars, carriedChars] = [0, 0, 0];
  // Latest first, so that what a result leans on is known by the time it is reached.
  for (let at = history.length - 1; at >= 0; at--) {
    const piece = history[at] as Piece;
    const { kind, id, call, chars } = piece;
    const later = seen.size - (call !== undefined && seen.has(call) ? 1 : 0);
    if (kind !== "input" && call !== undefined) seen.add(call);
    const requests = later < keptResults ? 0 : Math.min(repliesSince, calls[later - keptResults]?.[1] ?? 0);
    const isOld = call === undefined ? later >= keptResults : !keptCalls.has(call);
    let saved = 0;
    if (kind === "thinking") saved = at > lastAt ? chars : 0;
    else if (chars > 0 && cuts.has(id)) leftChars += POINTER_CHARS;
    else if (isOld && isReplaceable(piece) && !leanedOn.has(id)) {
      pieces.push(piece);
      saved = chars - POINTER_CHARS;
      leftChars += POINTER_CHARS;
    } else {
      leftChars += chars;
      for (const source of piece.leansOn ?? []) leanedOn.add(source);
    }
    savedChars += saved;
    carriedChars += saved * requests;
  }
  return {
    pieces: pieces.reverse(),
    keptResults,
    secondReads: secondReads.length,
    savedChars,
    leftChars,
    carriedChars,
  };
};
