import { basename } from "node:path";
import { countOf } from "../../core/domain/count.ts";
import type { Saved } from "../../core/ledger/bill-saved.ts";
import type { Savings } from "../../core/ledger/savings.ts";
import type { Stats, Summary } from "../../core/ledger/stats.ts";
import type { Colours } from "../output.ts";
import {
  BILL_HEADS,
  billCellsOf,
  dollarsOf,
  earlierDaysNoteOf,
  estimateOf,
  headedTableOf,
  joined,
  nameOf,
  percentOf,
  pluralOf,
  priceNotesOf,
  type Row,
  SHOWN_DAYS,
  skippedNoteOf,
} from "./bill.ts";
import { barOf } from "./table.ts";

const BAR_CELLS = 16;

/** The text is for reading in a minute. `--json` has all of each list. */
const SHOWN_BILLS = 10;

const billSavedOf = ({ saved }: Stats, colours: Colours): string => {
  const rowOf = (name: string, { spentUsd, savedUsd, costSaved, tokensSaved }: Saved): Row => [
    name,
    ...(spentUsd === null ? ["unpriced", "unpriced"] : [dollarsOf(spentUsd), `~${dollarsOf(savedUsd ?? 0)}`]),
    ...[costSaved, tokensSaved].map((share) => `~${percentOf(share)}`),
  ];
  const tableFor = (head: string, rows: ReadonlyArray<Row>): string =>
    headedTableOf([head, "Spent", "Saved", "Of the cost", "Of the input"], rows, "lrrrr", colours);
  const projects = saved.projects.slice(0, SHOWN_BILLS).map((it) => rowOf(nameOf(it.name), it));
  const threads = saved.threads
    .slice(0, SHOWN_BILLS)
    .map((it) => rowOf(`${nameOf(it.id, 37)} ${nameOf(basename(it.project), 20)}`, it));
  return joined(
    "\n\n",
    tableFor("Saved by project", projects.length > 0 ? [...projects, rowOf("Total", saved)] : []),
    tableFor("The dearest threads", threads),
  );
};

const daysOf = ({ days, totals }: Stats, colours: Colours): string => {
  const shown = days.slice(-SHOWN_DAYS);
  const most = Math.max(...shown.map(({ totalInput }) => totalInput));
  const cellsOf = (summary: Summary): Row => [
    ...billCellsOf(summary),
    countOf(summary.sideCalls.calls),
    estimateOf(summary.savings.netTokens),
  ];
  const rows = shown.map((day) => [day.day, colours.cyan(barOf(day.totalInput, most, BAR_CELLS)), ...cellsOf(day)]);
  const heads = ["Day", "", ...BILL_HEADS, "Side calls", "Net saved"];
  return headedTableOf(heads, [...rows, ["Total", "", ...cellsOf(totals)]], "llrrrrrr", colours);
};

const featuresOf = ({ features, models }: Stats, colours: Colours): string => {
  const tableFor = (head: string, bills: Stats["models"]): string => {
    const rows = bills
      .filter(({ calls }) => calls > 0)
      .map((bill) => [nameOf(bill.name), countOf(bill.calls), ...billCellsOf(bill)]);
    return headedTableOf([head, "Calls", ...BILL_HEADS], rows, "lrrrrr", colours);
  };
  return joined("\n\n", tableFor("Spent by", features), tableFor("Model", models));
};

const savingsOf = ({ features, totals }: Stats, colours: Colours): string => {
  const rowOf = (name: string, { cutTokens, addedTokens, sideCallTokens, netTokens }: Savings): Row => [
    nameOf(name),
    estimateOf(cutTokens),
    estimateOf(addedTokens),
    countOf(sideCallTokens),
    estimateOf(netTokens),
  ];
  const rows = features
    .filter(({ savings }) => savings.cutTokens + savings.addedTokens + savings.sideCallTokens > 0)
    .map(({ name, savings }) => rowOf(name, savings));
  const heads = ["Tokens saved by", "Cut", "Added", "Side calls", "Net"];
  return headedTableOf(heads, rows.length > 0 ? [...rows, rowOf("Total", totals.savings)] : [], "lrrrr", colours);
};

export const statsTextOf = (stats: Stats, isNarrowed: boolean, colours: Colours): string => {
  const { records, skipped, totals, goals, days } = stats;
  const skips = skippedNoteOf({
    "torn record": skipped.tornRecords,
    "unknown record": skipped.unknownRecords,
    "unreadable file": skipped.unreadableFiles,
  });
  if (records === 0) {
    const empty =
      "The ledger is empty. It fills as you use the plugin or trimtab run; trimtab audit reads earlier work.";
    return joined("\n", isNarrowed ? "No record in the ledger matches." : empty, skips);
  }
  const goalRows = goals.map((it) => [nameOf(it.outcome), countOf(it.goals), countOf(it.turns)]);
  const notes = joined(
    "\n",
    `${pluralOf(totals.turns, "turn")}, from ${pluralOf(records, "record")}. The bars show total input.`,
    earlierDaysNoteOf(days.length),
    ...priceNotesOf(totals),
    totals.unmetered > 0 ? `The use of ${pluralOf(totals.unmetered, "call")} is unknown: none was reported.` : "",
    "~ is an estimate. Saved is against the same requests without trimtab, with its cache rewrites and side calls charged.",
    "Net tokens are the text cut, less the text added and side calls, each counted once.",
    skips,
  );
  return joined(
    "\n\n",
    billSavedOf(stats, colours),
    daysOf(stats, colours),
    featuresOf(stats, colours),
    savingsOf(stats, colours),
    headedTableOf(["Goal outcome", "Goals", "Turns"], goalRows, "lrr", colours),
    colours.dim(notes),
  );
};
