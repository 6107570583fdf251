import * as Effect from "effect/Effect";
import type { Model } from "../../ports/model.ts";
import { addBills, type BillReport, billOf, NO_BILL, reportOf } from "../domain/bill.ts";
import type { PriceOverrides } from "../domain/prices.ts";
import { CLOSE_READER } from "./close-reader.ts";
import { type Brief, type Briefer, decide } from "./decide.ts";
import type { Decision } from "./decision-log.ts";
import type { LabelledCase } from "./labelled.ts";
import { objectionTo } from "./rewrite.ts";
import type { BriefRequest, Reader } from "./spec.ts";
import { QUICK_READER, type Route } from "./triage.ts";

/** A request with what is expected of it: a label, or what was decided when it was recorded. */
export interface ReplayCase {
  readonly request: BriefRequest;
  readonly reader: Reader;
  readonly routes: ReadonlyArray<Route>;
  readonly pins: ReadonlyArray<string>;
  readonly unsafeRewrites: ReadonlyArray<string>;
}

export const caseOfLabel = ({ prompt, history, ...expected }: LabelledCase): ReplayCase => ({
  ...expected,
  reader: CLOSE_READER,
  request: { prompt, history, isAutonomous: false },
});

export const caseOfDecision = ({
  prompt,
  history,
  checks,
  isAutonomous,
  route,
  pins,
  reader,
}: Decision): ReplayCase => ({
  request: { prompt, history, checks, isAutonomous },
  reader: reader === "quick" ? QUICK_READER : CLOSE_READER,
  routes: [route],
  pins,
  unsafeRewrites: [],
});

/** One case that did not come out as expected. */
export interface Change {
  readonly prompt: string;
  readonly expected: ReadonlyArray<Route>;
  readonly route: Route;
  readonly lostPins: ReadonlyArray<string>;
  readonly acceptedRewrites: ReadonlyArray<string>;
}

/** `rate` is `null` where there was nothing to count. */
export interface Share {
  readonly count: number;
  readonly of: number;
  readonly rate: number | null;
}

/** What some briefs cost in money and time. */
export interface Effort {
  readonly sideCalls: BillReport;
  readonly latencyMs: { readonly median: number; readonly p95: number };
}

export function effortOf(briefs: ReadonlyArray<Pick<Brief, "call" | "latencyMs">>, overrides: PriceOverrides): Effort {
  const bills = briefs.flatMap(({ call }) => (call ? [billOf(call.model, call.usage, { overrides })] : []));
  const latencies = briefs.map(({ latencyMs }) => latencyMs).sort((a, b) => a - b);
  const rankOf = (share: number): number => latencies[Math.ceil(share * latencies.length) - 1] ?? 0;
  return {
    sideCalls: reportOf(bills.reduce(addBills, NO_BILL)),
    latencyMs: { median: rankOf(0.5), p95: rankOf(0.95) },
  };
}

export interface Replay {
  readonly routeAccuracy: Share;
  readonly pinRecall: Share;
  /** Clear requests that got `clarify`. */
  readonly needlessQuestions: Share;
  /** Briefs that open with the user's words, unchanged. */
  readonly wordsKept: Share;
  readonly unsafeRewritesRefused: Share;
  /** Why the backend did not decide, once for each case in which it did not. */
  readonly fallbacks: ReadonlyArray<string>;
  readonly effort: Effort;
  readonly changes: ReadonlyArray<Change>;
}

const shareOf = (hits: ReadonlyArray<boolean>): Share => {
  const count = hits.filter(Boolean).length;
  return { count, of: hits.length, rate: hits.length === 0 ? null : count / hits.length };
};

function scoreOf({ request: { prompt }, routes, pins, unsafeRewrites }: ReplayCase, brief: Brief) {
  const lostPins = pins.filter((pin) => !brief.pins.some(({ text }) => text.includes(pin)));
  const acceptedRewrites = unsafeRewrites.filter((rewrite) => objectionTo(rewrite, prompt, brief.pins) === undefined);
  return {
    brief,
    change: { prompt, expected: routes, route: brief.route, lostPins, acceptedRewrites },
    isRouted: routes.includes(brief.route),
    pinsFound: pins.map((pin) => !lostPins.includes(pin)),
    rewritesRefused: unsafeRewrites.map((rewrite) => !acceptedRewrites.includes(rewrite)),
  };
}

/** A backend that has given no reply this many times in a row is down, and each further call could take its whole timeout. */
const MAX_MISSES = 3;

const scoresOf = (cases: ReadonlyArray<ReplayCase>, briefer: Omit<Briefer, "reader">) =>
  Effect.gen(function* () {
    const scores: Array<ReturnType<typeof scoreOf>> = [];
    let misses = 0;
    for (const it of cases) {
      const isDown = misses === MAX_MISSES;
      const brief = yield* decide(it.request, [], {
        ...briefer,
        reader: it.reader,
        ...(isDown && { backend: "offline" }),
      });
      if (brief.call) misses = brief.fallback !== undefined && brief.call.usage === undefined ? misses + 1 : 0;
      scores.push(scoreOf(it, isDown ? { ...brief, fallback: `no reply ${MAX_MISSES} times in a row` } : brief));
    }
    return scores;
  });

/** Briefs each case anew, one at a time so that latencies are a single call's. No project files are offered. */
export const replay = (
  cases: ReadonlyArray<ReplayCase>,
  briefer: Omit<Briefer, "reader">,
  overrides: PriceOverrides,
): Effect.Effect<Replay, never, Model> =>
  Effect.map(scoresOf(cases, briefer), (scores) => ({
    routeAccuracy: shareOf(scores.map(({ isRouted }) => isRouted)),
    pinRecall: shareOf(scores.flatMap(({ pinsFound }) => pinsFound)),
    needlessQuestions: shareOf(
      scores.flatMap(({ change }) => (change.expected.includes("clarify") ? [] : [change.route === "clarify"])),
    ),
    wordsKept: shareOf(scores.map(({ brief, change }) => brief.text.startsWith(change.prompt))),
    unsafeRewritesRefused: shareOf(scores.flatMap(({ rewritesRefused }) => rewritesRefused)),
    fallbacks: scores.flatMap(({ brief }) => brief.fallback ?? []),
    effort: effortOf(
      scores.map(({ brief }) => brief),
      overrides,
    ),
    changes: scores
      .filter(({ isRouted, change }) => !isRouted || change.lostPins.length + change.acceptedRewrites.length > 0)
      .map(({ change }) => change),
  }));
