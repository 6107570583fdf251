import { PRICE_FILE } from "../../adapters/prices/price-file.ts";
import { type BillReport, costTextOf } from "../../core/domain/bill.ts";
import { countOf } from "../../core/domain/count.ts";
import { PRICES_DATE } from "../../core/domain/prices/table.ts";
import type { Colours } from "../output.ts";
import { tableOf } from "./table.ts";

export type Row = ReadonlyArray<string>;

/** A month of days fits a screen. */
export const SHOWN_DAYS = 31;

/** A name from a record or a transcript, on one line and with nothing in it that a terminal would obey. */
export const nameOf = (text: string, maxChars = 48): string => {
  const chars = [...text.replace(/[\p{C}\s]+/gu, " ").trim()];
  const half = Math.floor((maxChars - 1) / 2);
  return (chars.length <= maxChars ? chars : [...chars.slice(0, half), "…", ...chars.slice(-half)]).join("");
};

export const pluralOf = (count: number, noun: string): string => `${countOf(count)} ${noun}${count === 1 ? "" : "s"}`;

/** What rounds to nothing has no sign. */
export const percentOf = (share: number): string => `${(Number((share * 100).toFixed(1)) + 0).toFixed(1)}%`;

export const dollarsOf = (usd: number): string => `${usd < 0 ? "-" : ""}${costTextOf(Math.abs(usd), [])}`;

/** The tilde marks an estimate. */
export const estimateOf = (tokens: number): string => (tokens === 0 ? "0" : `~${countOf(tokens)}`);

export const BILL_HEADS: Row = ["Total input", "Uncached", "Output", "Cost"];

export const billCellsOf = (bill: BillReport): Row => [
  countOf(bill.totalInput),
  countOf(bill.uncachedInput),
  countOf(bill.output),
  costTextOf(bill.costUsd ?? 0, bill.unpricedModels),
];

/** A table under a bold row of heads, or nothing when it has no rows. */
export const headedTableOf = (heads: Row, rows: ReadonlyArray<Row>, alignment: string, { bold }: Colours): string =>
  rows.length === 0 ? "" : tableOf([heads, ...rows], alignment).replace(/^.*/, (line) => bold(line));

export const earlierDaysNoteOf = (days: number): string =>
  days > SHOWN_DAYS ? `The totals include ${pluralOf(days - SHOWN_DAYS, "earlier day")}, which --json lists.` : "";

export const priceNotesOf = ({ unpricedModels }: BillReport): ReadonlyArray<string> => [
  `Uncached input includes cache writes. Costs are list prices of ${PRICES_DATE}, or yours from ${PRICE_FILE}.`,
  unpricedModels.length > 0
    ? `Unpriced: ${unpricedModels.map((model) => nameOf(model)).join(", ")}. Add a price to ${PRICE_FILE} in the state folder.`
    : "",
];

export const skippedNoteOf = (counts: Readonly<Record<string, number>>): string => {
  const skipped = Object.entries(counts).flatMap(([noun, count]) => (count > 0 ? [pluralOf(count, noun)] : []));
  return skipped.length > 0 ? `Skipped: ${skipped.join(", ")}.` : "";
};

/** Joins what is not empty. */
export const joined = (separator: string, ...texts: ReadonlyArray<string>): string =>
  texts.filter((text) => text !== "").join(separator);
