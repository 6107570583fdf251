/** Up to here an output is read whole. Past it, reading would use up the ten seconds that the host gives a hook. */
const WHOLE_CHARS = 200_000;
const END_LINES = 300;
const ALARM_LINES = 400;
/** Of alarms that differ only in their numbers, so that a repeated one cannot crowd out a rare one. */
const ALIKE_LINES = 20;
const LINE_CHARS = 1000;

const ALARM = /error|fail|fatal|panic|exception|assert|not ok|[✗✘✕✖×●]/i;

const clipped = (line: string): string =>
  line.length > LINE_CHARS ? `${line.slice(0, LINE_CHARS / 2)}…${line.slice(-LINE_CHARS / 2)}` : line;

/** Brings a flood down to its ends and the signs of failure between them. It counts lines, so two runs are cut alike. */
export const stemmed = (output: string): string => {
  if (output.length <= WHOLE_CHARS) return output;
  const lines = output.split("\n");
  const [head, tail] = [lines.splice(0, END_LINES), lines.splice(-END_LINES)];
  const seen = new Map<string, number>();
  const alarms: Array<string> = [];
  for (const line of lines) {
    if (alarms.length === ALARM_LINES) break;
    if (!ALARM.test(line)) continue;
    const shape = line.slice(0, 60).replace(/\d+/g, "");
    const count = seen.get(shape) ?? 0;
    seen.set(shape, count + 1);
    if (count < ALIKE_LINES) alarms.push(line);
  }
  const gap = lines.length > alarms.length ? [`[${lines.length - alarms.length} lines left out]`] : [];
  return [...head, ...gap, ...alarms, ...tail].map(clipped).join("\n");
};
