import type { Validation } from "../../../adapters/lab/eval/validate.ts";
import type { CaseSummary, Summary } from "../../../core/eval/summary.ts";
import type { Colours } from "../../output.ts";
import { tableOf } from "../table.ts";
import { answerOf } from "./answer.ts";
import { dollarsOf, intervalOf, MAIN_COLUMNS, MEANS_NOTE, signedOf } from "./figures.ts";

const caseTextOf = (it: CaseSummary, { isScripted, intervalMethod }: Summary, colours: Colours): string => {
  const arms = tableOf(
    [
      ["arm", ...MAIN_COLUMNS.map(({ title }) => title)].map((title) => colours.dim(title)),
      ...it.arms.map((arm) => [arm.name, ...MAIN_COLUMNS.map(({ cellOf }) => cellOf(arm))]),
    ],
    `l${"r".repeat(MAIN_COLUMNS.length)}`,
  );
  const differences = tableOf(
    [
      ["pass rates", "difference", `interval: ${intervalMethod}`].map((title) => colours.dim(title)),
      ...it.differences.map((one) => [`${one.arm} − ${one.baseline}`, signedOf(one.value), intervalOf(one)]),
    ],
    "lrl",
  );
  return [
    `${colours.bold(it.name)}${isScripted ? colours.yellow("  (scripted model)") : ""}\n${arms}`,
    it.differences.length > 0 ? differences : "",
    it.notes.map((note) => colours.yellow(note)).join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
};

export const summaryTextOf = (summary: Summary, page: string, colours: Colours): string =>
  [
    ...summary.cases.map((it) => caseTextOf(it, summary, colours)),
    [
      ...summary.notes.map((note) => colours.yellow(note)),
      MEANS_NOTE,
      ...(summary.isScripted ? [] : [`Spent: ${dollarsOf(summary.spentUsd)}, censored runs included.`]),
      `Report: ${page}`,
    ].join("\n"),
    answerOf(summary)
      .map((line) => colours.bold(line))
      .join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");

export const validationTextOf = (it: Validation, colours: Colours): string => {
  const lines = [
    ...(it.isValid ? [`the solution passes; the scaffold fails: ${it.failedUntouched.join(", ")}`] : it.problems),
    ...(it.notChecked.length > 0 ? [`not checked, as they read tool calls: ${it.notChecked.join(", ")}`] : []),
  ];
  const verdict = it.isValid ? colours.green("valid") : colours.red("INVALID");
  return `${colours.bold(it.name)}: ${verdict}\n${lines.join("\n").replace(/^/gm, "  ")}`;
};
