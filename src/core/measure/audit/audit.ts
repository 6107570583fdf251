import { shareOf } from "../../domain/cache-model.ts";
import type { PriceOverrides } from "../../domain/prices.ts";
import type { ApiReply } from "../../domain/transcript-event.ts";
import { type BillPartsReport, makeBillParts } from "./bill-parts.ts";
import { addTo } from "./context.ts";
import { type Findings, type FindingsReport, makeFindings } from "./findings.ts";
import { START, UNEXPLAINED } from "./pieces.ts";
import { auditThread, type Follower, type ThreadAudit } from "./thread.ts";
import { makeTotals, type Origin, type TotalsReport } from "./totals.ts";

export interface AuditReport extends TotalsReport, FindingsReport {
  readonly threads: number;
  readonly subagents: number;
  readonly context: {
    readonly isEstimate: true;
    /** The mean over the main threads. */
    readonly startTokens: number;
    /** Largest first. A part counts in every request that carried it, so the parts add up to the total input. */
    readonly parts: ReadonlyArray<{ readonly name: string; readonly tokens: number; readonly share: number }>;
  };
  /** An estimate too: each part's share of the cost, beside output and cache rewrites. */
  readonly costParts: BillPartsReport;
}

export interface Audit {
  readonly begin: (origin: Origin) => ThreadAudit;
  /** Notes a reply of a thread that is left out, so that a fork's copy of it is not counted either. */
  readonly pass: (reply: ApiReply) => void;
  readonly report: () => AuditReport;
}

/** Someone else who hears each thread, and says what the compressor would have cut in it. */
export type Follow = (origin: Origin, onCut: Findings["cut"]) => Follower;

export interface AuditOptions {
  readonly sinceMs: number;
  readonly overrides: PriceOverrides;
  readonly follow?: Follow;
}

/** Takes threads one after another, as events, and keeps their sums alone. */
export const makeAudit = ({ sinceMs, overrides, follow }: AuditOptions): Audit => {
  const totals = makeTotals(sinceMs, overrides);
  const findings = makeFindings();
  const costParts = makeBillParts(overrides);
  const carried = new Map<string, number>();
  const starts = new Map<string, number>();
  const seen = { threads: 0, subagents: 0, startTokens: 0 };

  const followParts = ({ id, isSubagent }: Origin): Follower => {
    let hasCounted = false;
    return {
      beside: costParts.beside,
      request: (sent) => {
        if (!sent.isNew) return;
        costParts.request(sent.reply, sent);
        for (const [name, tokens] of sent.parts) addTo(carried, name, tokens);
        if (hasCounted) return;
        hasCounted = true;
        seen[isSubagent ? "subagents" : "threads"]++;
        if (isSubagent) return;
        const start = sent.parts.get(START) ?? 0;
        starts.set(id, start);
        seen.startTokens += start;
      },
    };
  };

  const begin = (origin: Origin): ThreadAudit =>
    auditThread(origin, {
      totals,
      findings,
      parentStart: origin.continues === undefined ? undefined : (starts.get(origin.continues) ?? 0),
      followers: [followParts(origin), ...(follow ? [follow(origin, findings.cut)] : [])],
    });

  const contextOf = ({ totals: { totalInput }, kinds }: TotalsReport): AuditReport["context"] => {
    const beside = kinds.filter(({ name }) => name === "compactions" || name === "side calls");
    const known = [
      ...[...carried]
        .filter(([name]) => name !== UNEXPLAINED)
        .map(([name, all]) => ({ name, tokens: Math.floor(all) })),
      ...beside.map(({ name, totalInput: tokens }) => ({ name, tokens })),
    ];
    const rest = known.reduce((left, { tokens }) => left - tokens, totalInput);
    return {
      isEstimate: true,
      startTokens: Math.round(seen.startTokens / Math.max(1, seen.threads)),
      parts: [...known, { name: UNEXPLAINED, tokens: rest }]
        .filter(({ tokens }) => tokens > 0)
        .map((part) => ({ ...part, share: shareOf(part.tokens, totalInput) }))
        .sort((a, b) => b.tokens - a.tokens),
    };
  };

  const report = (): AuditReport => {
    const sums = totals.report();
    return {
      threads: seen.threads,
      subagents: seen.subagents,
      ...sums,
      context: contextOf(sums),
      costParts: costParts.report(),
      ...findings.report(),
    };
  };

  return { begin, pass: totals.pass, report };
};
