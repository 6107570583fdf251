import * as Effect from "effect/Effect";
import picocolors from "picocolors";

/** The version of every `--json` object. Fields may be added under one version, never removed or changed. */
const JSON_VERSION = 1;

export type Colours = ReturnType<typeof picocolors.createColors>;

/** Colour for one stream: only on a terminal, and never under `NO_COLOR`. */
export const coloursOf = (stream: NodeJS.WriteStream): Colours =>
  picocolors.createColors(stream.isTTY === true && !process.env.NO_COLOR && process.env.TERM !== "dumb");

/** Waits until the stream has taken it, so that exiting cannot cut a pipe short. */
export const write = (stream: NodeJS.WriteStream, data: string | Uint8Array): Effect.Effect<void> =>
  Effect.async((resume) => void stream.write(data, () => resume(Effect.void)));

/** A line of data, on stdout. */
export const print = (text: string): Effect.Effect<void> => write(process.stdout, `${text}\n`);

/** A line of progress or advice, on stderr. */
export const note = (text: string): Effect.Effect<void> => write(process.stderr, `${text}\n`);

export const jsonOf = (outcome: string, fields: object): string =>
  JSON.stringify({ version: JSON_VERSION, outcome, ...fields });

export const printJson = (outcome: string, fields: object): Effect.Effect<void> => print(jsonOf(outcome, fields));
