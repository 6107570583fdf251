export interface KeptText {
  readonly add: (text: string) => void;
  readonly read: () => string;
}

/** Collects a stream's text. Past `keptChars` at each end its middle is dropped, so a runaway program cannot exhaust memory. */
export const keptTextOf = (keptChars: number): KeptText => {
  let head = "";
  let tail = "";
  let dropped = 0;
  return {
    add: (text) => {
      if (head.length < keptChars) head += text;
      else tail += text;
      if (tail.length > 2 * keptChars) {
        dropped += tail.length - keptChars;
        tail = tail.slice(-keptChars);
      }
    },
    read: () => (dropped === 0 ? head + tail : `${head}\n[${dropped} characters left out]\n${tail}`),
  };
};
