/** A slot runs from `start` up to, but not including, `end`. Both are minutes after midnight. */
export const overlaps = (a, b) => a.start < b.end && b.start < a.end;

/** Joins slots that overlap or touch. */
export function merged(slots) {
  const result = [];
  for (const slot of [...slots].sort((a, b) => a.start - b.start)) {
    const last = result.at(-1);
    if (last && slot.start <= last.end) last.end = Math.max(last.end, slot.end);
    else result.push({ ...slot });
  }
  return result;
}
