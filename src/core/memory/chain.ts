import * as Schema from "effect/Schema";
import { clip } from "../domain/clip.ts";
import { schemaOf } from "../domain/schema-of.ts";
import { AGENTS } from "../domain/settings/run.ts";
import { Usage } from "../domain/usage.ts";
import { pinsOf } from "../readers/request/pins.ts";
import { redact } from "../readers/secrets/redact.ts";

const Texts = Schema.Array(Schema.String);
const Size = Schema.NonNegativeInt;

const ChainTurn = Schema.Struct({
  /** The turn's place in the chain, from 1. */
  number: Size,
  /** The user's words, clipped. */
  request: Schema.String,
  /** The request in one line. */
  intent: Schema.String,
  /** The request's pins, word for word. */
  pins: Texts,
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
  version: Schema.Literal(1),
  agent: Schema.optional(Schema.Literal(...AGENTS)),
  /** The model that was asked for, if any was. */
  model: Schema.optional(Schema.String),
  thread: Schema.optional(ChainThread),
  /** The user's standing rules. */
  rules: Texts,
  /** The first turn, which states the task, and the latest. */
  turns: Schema.Array(ChainTurn),
  lastCheck: Schema.optional(Schema.String),
});
export type Chain = typeof Chain.Type;

export const NEW_CHAIN: Chain = { version: 1, rules: [], turns: [] };

/** With these a chain's file stays small however long it runs, and three turns in detail fit a record. */
const KEPT = { turns: 200, requestChars: 2000, answerChars: 1200, commands: 5, lineChars: 160, pinChars: 4000 };

/** These lines go to the brief's small model too, and half of a secret may no longer look like one. */
const lineOf = (text: string): string => clip(redact(text).replace(/\s+/g, " ").trim(), KEPT.lineChars);

export interface Exchange {
  readonly prompt: string;
  readonly intent?: string | undefined;
  readonly answer: string;
  readonly commands: ReadonlyArray<string>;
  readonly cutShort?: string | undefined;
}

/** The texts that find room, first come first served. None is cut. */
export const fitting = (texts: ReadonlyArray<string>, maxChars: number): ReadonlyArray<string> => {
  let room = maxChars;
  return texts.filter((text) => {
    if (text.length > room) return false;
    room -= text.length;
    return true;
  });
};

export const withTurn = (chain: Chain, { prompt, intent, answer, commands, cutShort }: Exchange): Chain => {
  const pins = pinsOf(prompt).flatMap(({ text }) => (chain.rules.includes(text) ? [] : [text]));
  const turn: ChainTurn = {
    number: (chain.turns.at(-1)?.number ?? 0) + 1,
    request: clip(prompt, KEPT.requestChars),
    intent: lineOf(intent ?? prompt),
    pins: fitting(pins, KEPT.pinChars),
    answer: clip(answer, KEPT.answerChars),
    commands: commands.slice(-KEPT.commands).map(lineOf),
    cutShort,
  };
  const later = [...chain.turns, turn].slice(1).slice(1 - KEPT.turns);
  return { ...chain, turns: [chain.turns[0] ?? turn, ...later] };
};

/** A request that is sent again after a failure takes the failed turn's place, unless that one had got somewhere. */
export const withoutFalseStart = (chain: Chain, prompt: string): Chain => {
  const last = chain.turns.at(-1);
  const isIdle = last?.cutShort !== undefined && last.answer === "" && last.commands.length === 0;
  return isIdle && last.request === clip(prompt, KEPT.requestChars)
    ? { ...chain, turns: chain.turns.slice(0, -1) }
    : chain;
};

/** A turn in one line. */
export const summaryOf = ({ intent, answer, cutShort }: ChainTurn): string =>
  `${intent} => ${cutShort === undefined ? lineOf(answer) : `cut short (${cutShort})`}`;
