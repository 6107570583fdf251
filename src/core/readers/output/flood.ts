/** Up to here an output is read whole. Past it, reading would use up the ten seconds that the host gives a hook. */
const WHOLE_CHARS = 200_000;
const END_LINES = 300;
const MIDDLE_LINES = 800;
/** Of lines that differ only in their numbers, so that a repeated one cannot crowd out a rare one. */
const ALIKE_LINES = 20;
const LINE_CHARS = 1000;
/** How far below an alarm its message, values and frames are looked for. */
const DETAIL_LINES = 12;

const ALARM = /error|fail|fatal|panic|exception|assert|not ok|[✗✘✕✖×●]/i;
// 12    30ms    c0ffee12
const NUMBER = /[a-f]{0,8}\d\w*/g;

const clipped = (line: string): string =>
  line.length > LINE_CHARS ? `${line.slice(0, LINE_CHARS / 2)}…${line.slice(-LINE_CHARS / 2)}` : line;

export const openingOf = (line: string): string => line.trim().split(" ", 1)[0] ?? "";

/** Counts one more of a kind, and says how many there are now. */
export const countInto = (counts: Map<string, number>, key: string): number => {
  const count = (counts.get(key) ?? 0) + 1;
  counts.set(key, count);
  return count;
};

/**
 * Brings a flood down to its ends and what is rare between them. Lines that open with the same word are of a kind, and
 * the kinds take turns, so a rare line stays in any language. An alarm only moves a line up the queue. It counts lines,
 * so two runs are cut alike.
 */
export const stemmed = (output: string): string => {
  if (output.length <= WHOLE_CHARS) return output;
  const lines = output.split("\n");
  const [head, tail] = [lines.splice(0, END_LINES), lines.splice(-END_LINES)];
  const [alike, kinds] = [new Map<string, number>(), new Map<string, number>()];
  const queue: Array<{ at: number; turn: number }> = [];
  let alarmAt = Number.NEGATIVE_INFINITY;
  // One call for the whole text is far cheaper in the plugin than one for each line.
  for (const [at, shape] of lines.join("\n").replace(NUMBER, "").split("\n").entries()) {
    if (countInto(alike, shape) > ALIKE_LINES) continue;
    if (ALARM.test(shape)) alarmAt = at;
    const weight = at === alarmAt ? 1 : at - alarmAt <= DETAIL_LINES ? 2 : 4;
    queue.push({ at, turn: weight * countInto(kinds, weight + openingOf(shape)) });
  }
  const chosen = queue.sort((a, b) => a.turn - b.turn).slice(0, MIDDLE_LINES);
  const middle = chosen.sort((a, b) => a.at - b.at).map(({ at }) => lines[at] ?? "");
  const gap = lines.length > middle.length ? [`[${lines.length - middle.length} lines left out]`] : [];
  return [...head, ...gap, ...middle, ...tail].map(clipped).join("\n");
};
