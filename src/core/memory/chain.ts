import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { clip } from "../domain/clip.ts";
import { schemaOf } from "../domain/schema-of.ts";
import { AGENTS } from "../domain/settings/run.ts";
import { Usage } from "../domain/usage.ts";
import { excerptOf } from "../readers/request/excerpt.ts";
import { KEPT_SAID, type Said, within } from "../readers/request/said.ts";
import { redact } from "../readers/secrets/redact.ts";

const Texts = Schema.Array(Schema.String);
const Size = Schema.NonNegativeInt;

const ChainTurn = Schema.Struct({
  /** The turn's place in the chain, from 1. */
  number: Size,
  /** The user's words, or an excerpt of a long prompt. */
  request: Schema.String,
  /** The request in one line. */
  intent: Schema.String,
  /** The agent's last words, clipped. */
  answer: Schema.String,
  /** The last commands that the agent ran. */
  commands: Texts,
  /** Why the agent did not finish. */
  cutShort: Schema.optional(Schema.String),
});
export type ChainTurn = typeof ChainTurn.Type;

/** What the agent's own counts say of a thread. */
const ThreadSize = Schema.Struct({
  model: Schema.String,
  /** What the agent sends before any word of ours: its instructions and tools. */
  startTokens: Size,
  /** What the next request will repeat. */
  contextTokens: Size,
  requestsPerTurn: Schema.Positive,
});
export type ThreadSize = typeof ThreadSize.Type;

const ChainThread = Schema.Struct({
  id: Schema.String,
  total: Schema.optional(schemaOf(Usage)),
  size: Schema.optional(ThreadSize),
  /** The chain holds something that this thread never saw, or lost in a compaction. */
  isBehind: Schema.Boolean,
});
export type ChainThread = typeof ChainThread.Type;

/** Consecutive runs in one project: all that a fresh thread is told, and the thread that could be resumed instead. */
export const Chain = Schema.Struct({
  version: Schema.Literal(2),
  agent: Schema.optional(Schema.Literal(...AGENTS)),
  /** The model that was asked for, if any was. */
  model: Schema.optional(Schema.String),
  thread: Schema.optional(ChainThread),
  /** What version 0.1 picked from the prompts as rules. They are carried as fragments. */
  guessed: Texts,
  /** As many as there is room for, the first and the latest among them. */
  turns: Schema.Array(ChainTurn),
  lastCheck: Schema.optional(Schema.String),
});
export type Chain = typeof Chain.Type;

const Version1 = Schema.Struct({
  ...Chain.omit("guessed").fields,
  version: Schema.Literal(1),
  rules: Texts,
  turns: Schema.Array(Schema.Struct({ ...ChainTurn.fields, pins: Texts })),
});

/** Version 1 cut the middle out of a long request, and kept its names and limits apart. They become its excerpts. */
const ofVersion1 = ({ rules, turns, ...rest }: typeof Version1.Type): Chain => ({
  ...rest,
  version: 2,
  guessed: rules,
  turns: turns.map(({ pins, ...turn }) => {
    const cut = pins.filter((pin) => !turn.request.includes(pin));
    return { ...turn, request: turn.request.replace(" […] ", (gap) => ["", ...cut, ""].join(gap)) };
  }),
});

/** A stored chain, of either version. */
export const chainOf = (stored: unknown): Chain | undefined =>
  Schema.decodeUnknownOption(Chain)(stored).pipe(
    Option.orElse(() => Option.map(Schema.decodeUnknownOption(Version1)(stored), ofVersion1)),
    Option.getOrUndefined,
  );

export const NEW_CHAIN: Chain = { version: 2, guessed: [], turns: [] };

/** With these a chain's file stays small however long it runs. */
const KEPT = { turns: 200, answerChars: 1200, commands: 5, lineChars: 160 };

/** These lines go to the brief's small model too, and half of a secret may no longer look like one. */
const lineOf = (text: string): string => clip(redact(text).replace(/\s+/g, " ").trim(), KEPT.lineChars);

export interface Exchange {
  readonly prompt: string;
  readonly intent?: string | undefined;
  readonly answer: string;
  readonly commands: ReadonlyArray<string>;
  readonly cutShort?: string | undefined;
}

export const saidOf = ({ turns }: Pick<Chain, "turns">): Said =>
  turns.map(({ number, request }) => ({ number, text: request }));

export const withTurn = (chain: Chain, { prompt, intent, answer, commands, cutShort }: Exchange): Chain => {
  const turn: ChainTurn = {
    number: (chain.turns.at(-1)?.number ?? 0) + 1,
    request: excerptOf(prompt, KEPT_SAID.charsEach),
    intent: lineOf(intent ?? prompt),
    answer: clip(answer, KEPT.answerChars),
    commands: commands.slice(-KEPT.commands).map(lineOf),
    cutShort,
  };
  const all = [...chain.turns, turn];
  const kept = new Map(
    within(saidOf({ turns: all }), KEPT_SAID.chars, KEPT.turns).map(({ number, text }) => [number, text]),
  );
  return {
    ...chain,
    turns: all.filter(({ number }) => kept.has(number)).map((it) => ({ ...it, request: kept.get(it.number) ?? "" })),
  };
};

/** A request that is sent again after a failure takes the failed turn's place, unless that one had got somewhere. */
export const withoutFalseStart = (chain: Chain, prompt: string): Chain => {
  const last = chain.turns.at(-1);
  const isIdle = last?.cutShort !== undefined && last.answer === "" && last.commands.length === 0;
  return isIdle && last.request === excerptOf(prompt, KEPT_SAID.charsEach)
    ? { ...chain, turns: chain.turns.slice(0, -1) }
    : chain;
};

/** How a turn ended, in one line. */
export const endOf = ({ answer, cutShort }: ChainTurn): string =>
  cutShort === undefined ? lineOf(answer) : `cut short (${cutShort})`;

/** A turn in one line. */
export const summaryOf = (turn: ChainTurn): string => `${turn.intent} => ${endOf(turn)}`;
