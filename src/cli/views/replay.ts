import type { Change, Effort, Replay, Share } from "../../core/brief/replay.ts";
import { costTextOf } from "../../core/domain/bill.ts";
import { clip } from "../../core/domain/clip.ts";
import { countOf } from "../../core/domain/count.ts";
import { tableOf } from "./table.ts";

/** The rest are in `--json`. */
const SHOWN_CHANGES = 30;
const PROMPT_CHARS = 100;

const shareRowOf = (name: string, { count, of, rate }: Share): ReadonlyArray<ReadonlyArray<string>> =>
  rate === null ? [] : [[name, rate.toFixed(3), `${countOf(count)} of ${countOf(of)}`]];

function effortLineOf({ sideCalls, latencyMs }: Effort): string {
  const { calls, unmetered, totalInput, uncachedInput, output, costUsd, unpricedModels } = sideCalls;
  const time = `median ${countOf(latencyMs.median)} ms, 95th percentile ${countOf(latencyMs.p95)} ms`;
  if (calls === 0) return `no side calls; ${time}`;
  const tokens = `${countOf(totalInput)} in (${countOf(uncachedInput)} uncached), ${countOf(output)} out`;
  const unknown = unmetered > 0 ? ` (${countOf(unmetered)} with no usage reported)` : "";
  return `side calls: ${countOf(calls)}${unknown}, ${tokens}, ${costTextOf(costUsd ?? 0, unpricedModels)}; ${time}`;
}

/** Quoted as JSON, so that a prompt's line breaks and escape codes stay text. */
const quoted = (text: string): string => JSON.stringify(clip(text, PROMPT_CHARS));

const changeLinesOf = ({ prompt, expected, route, lostPins, acceptedRewrites }: Change): ReadonlyArray<string> => [
  `  ${quoted(prompt)}`,
  ...(expected.includes(route) ? [] : [`    route: ${expected.join(" or ")} → ${route}`]),
  ...lostPins.map((pin) => `    lost the pin ${quoted(pin)}`),
  ...acceptedRewrites.map((rewrite) => `    would accept the rewrite ${quoted(rewrite)}`),
];

/** `recorded` is what the prompts took when they were recorded; a labelled file has none. */
export function replayViewOf(replay: Replay, backend: string, recorded: Effort | undefined): string {
  const { changes, fallbacks } = replay;
  const standard = recorded ? "what was recorded" : "the labels";
  return [
    `Replayed through ${backend}, against ${standard}:`,
    "",
    tableOf(
      [
        ...shareRowOf(recorded ? "same route" : "route accuracy", replay.routeAccuracy),
        ...shareRowOf("pin recall", replay.pinRecall),
        ...shareRowOf("clear requests asked about", replay.needlessQuestions),
        ...shareRowOf("user's words kept", replay.wordsKept),
        ...shareRowOf("unsafe rewrites refused", replay.unsafeRewritesRefused),
      ],
      "lrl",
    ),
    "",
    ...(recorded ? [`Then: ${effortLineOf(recorded)}`] : []),
    `Now: ${effortLineOf(replay.effort)}`,
    ...(fallbacks.length > 0
      ? [`The offline rules decided ${countOf(fallbacks.length)} of them. The first cause: ${fallbacks[0]}`]
      : []),
    "",
    changes.length === 0
      ? `Nothing differs from ${standard}.`
      : `Different from ${standard}: ${countOf(changes.length)}`,
    ...changes.slice(0, SHOWN_CHANGES).flatMap(changeLinesOf),
    ...(changes.length > SHOWN_CHANGES
      ? [`  … and ${countOf(changes.length - SHOWN_CHANGES)} more, which --json lists`]
      : []),
  ].join("\n");
}
