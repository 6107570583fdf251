import { estimateTokensOfChars } from "../domain/token-estimate.ts";
import { countsOf, type Usage } from "../domain/usage.ts";
import type { Part } from "./parts.ts";
import type { Area, Sizes } from "./request.ts";

/** One request's size, as reports give it. */
export interface Measurement {
  readonly chars: Sizes;
  /** Input tokens: the API's count where there is one, else an estimate from the characters. */
  readonly tokens: number;
  readonly isEstimate: boolean;
  readonly parts: ReadonlyArray<Part>;
}

export const measurementOf = (parts: ReadonlyArray<Part>, reported?: Usage): Measurement => {
  const sum = (area: Area): number => parts.reduce((chars, part) => chars + (part.area === area ? part.chars : 0), 0);
  const [tools, system, messages] = [sum("tools"), sum("system"), sum("messages")];
  const total = tools + system + messages;
  return {
    chars: { tools, system, messages, total },
    tokens: reported === undefined ? estimateTokensOfChars(total) : countsOf(reported).totalInput,
    isEstimate: reported === undefined,
    parts,
  };
};

export interface PartPair extends Omit<Part, "chars"> {
  readonly stock: number;
  readonly ours: number;
}

/** The parts of two requests side by side, largest first. A part that one side lacks has size 0 there. */
export const pairsOf = (stock: ReadonlyArray<Part>, ours: ReadonlyArray<Part>): ReadonlyArray<PartPair> => {
  const keyOf = ({ area, name }: Part): string => `${area} ${name}`;
  const sizeIn = (parts: ReadonlyArray<Part>, key: string): number => parts.find((it) => keyOf(it) === key)?.chars ?? 0;
  return [...new Map([...stock, ...ours].map((part) => [keyOf(part), part]))]
    .map(([key, { area, name }]) => ({ area, name, stock: sizeIn(stock, key), ours: sizeIn(ours, key) }))
    .sort((a, b) => Math.max(b.stock, b.ours) - Math.max(a.stock, a.ours));
};
