/** Above the 4,096 messages that the host gives of a thread. */
const REMEMBERED_TEXTS = 5_000;

/** `read`, answered from memory for the texts met most recently. A note that is renewed after each turn pays only for what is new. */
export const remembering = <A>(read: (text: string) => A): ((text: string) => A) => {
  const known = new Map<string, A>();
  return (text) => {
    const answer = known.get(text) ?? read(text);
    known.delete(text);
    known.set(text, answer);
    if (known.size > REMEMBERED_TEXTS) known.delete(known.keys().next().value ?? "");
    return answer;
  };
};
