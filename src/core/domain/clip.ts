const GAP = " […] ";

/** Half of a surrogate pair, left by a cut. A provider refuses a request that holds one. */
const LONE_HALF = /\p{Surrogate}/gu;

/** Prose in at most `maxChars` characters. It keeps the start and the end, which is where people say what they want. */
export const clip = (text: string, maxChars: number): string => {
  if (text.length <= maxChars) return text;
  const room = maxChars - GAP.length;
  if (room <= 0) return "";
  const tail = Math.floor(room / 3);
  return `${text.slice(0, room - tail)}${GAP}${text.slice(text.length - tail)}`.replace(LONE_HALF, "");
};
