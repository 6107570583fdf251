import { estimateTokenCount } from "tokenx";

/** An estimate for text at hand. No offline Claude tokenizer exists, so whatever shows this says "estimated". */
export const estimateTokens = (text: string): number => estimateTokenCount(text);

/** The usual rule of thumb. It runs low on code and logs, so a saving counted with it is understated. */
const CHARS_PER_TOKEN = 4;

/** An estimate where only the size was kept. */
export const estimateTokensOfChars = (chars: number): number => Math.round(chars / CHARS_PER_TOKEN);
