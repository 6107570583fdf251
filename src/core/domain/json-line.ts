/** The value on one line of a JSON Lines file, or `undefined` if it is torn. Trimming takes a CR and a byte-order mark. */
export const jsonOfLine = (line: string): unknown => {
  try {
    return JSON.parse(line.trim());
  } catch {
    return undefined;
  }
};
