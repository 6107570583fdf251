import stripAnsi from "strip-ansi";
import { costTextOf, reportOf } from "../../core/domain/bill.ts";
import type { Plan } from "../../core/goal/plan.ts";
import { checkLineOf, turnsOf } from "../../core/goal/wording.ts";
import type { Task } from "../../core/tasks/list.ts";
import type { TaskResult } from "../../core/tasks/outcome.ts";
import type { ListEvent } from "../../core/tasks/request.ts";
import type { ListReport } from "../../core/tasks/workflow.ts";
import type { Colours } from "../output.ts";
import { headedTableOf, joined, nameOf, pluralOf } from "./bill.ts";

const REASON_CHARS = 600;
/** The end of a failing check's output, where the rest is in the commit that was set aside. */
const OUTPUT_LINES = 8;

const shortOf = (commit: string | undefined): string => commit?.slice(0, 8) ?? "";
const wordOf = ({ outcome, isEarlier }: TaskResult): string =>
  isEarlier ? "met earlier" : outcome === "skipped" ? "ticked" : outcome.replace("-", " ");
const costOf = ({ bill }: Pick<TaskResult, "bill">): string => costTextOf(bill.usd, bill.unpricedModels);

/** What every line about a task starts with, since tasks that run side by side share the screen. */
export const labelOf = ({ number }: Task, count: number): string =>
  `[${String(number).padStart(String(count).length)}/${count}]`;

export const headLineOf = (agent: string, branch: string, before: ReadonlyArray<TaskResult>, jobs: number): string => {
  const due = before.filter(({ outcome }) => outcome === "not-started").length;
  const pace = jobs > 1 && due > 1 ? `, ${Math.min(jobs, due)} at a time` : "";
  return `${agent}, ${due} of ${pluralOf(before.length, "task")} to do${pace}, on the branch ${branch}`;
};

export const eventLinesOf = (event: ListEvent, count: number, colours: Colours): ReadonlyArray<string> => {
  const { bold, dim, green, red } = colours;
  if (event.kind === "started") return [`${labelOf(event.task, count)} ${bold(nameOf(event.task.title, 100))}`];
  if (event.kind === "note") {
    const text = nameOf(event.text, REASON_CHARS);
    return [event.task ? `${labelOf(event.task, count)}   ${text}` : `trimtab: ${text}`];
  }
  const { result } = event;
  const { task, setback, commit, turns } = result;
  const label = labelOf(task, count);
  if (!setback) return [`${label} ${green("met")}: ${shortOf(commit)}, ${turnsOf(turns)}, ${costOf(result)}`];
  const output = stripAnsi(setback.output ?? "")
    .split("\n")
    .filter((line) => line.trim());
  return [
    ...output.slice(setback.isUnscreened ? 0 : -OUTPUT_LINES).map((line) => `${label}   ${dim(nameOf(line, 200))}`),
    `${label} ${red(wordOf(result))}${result.outcome === "interrupted" ? "" : `: ${nameOf(setback.reason, REASON_CHARS)}`}`,
  ];
};

const reasonLinesOf = (results: ReadonlyArray<TaskResult>): ReadonlyArray<string> => {
  const unstarted = results.flatMap(({ outcome, setback }) => (outcome === "not-started" && setback?.reason) || []);
  return [
    ...results.flatMap(({ task, outcome, setback, branch }) => [
      ...(outcome === "set-aside" ? [`Task ${task.number}: ${nameOf(setback?.reason ?? "", REASON_CHARS)}`] : []),
      ...(branch ? [`${outcome === "set-aside" ? "  Its" : `Task ${task.number}: its`} work is on ${branch}`] : []),
    ]),
    ...[...new Set(unstarted)].map((reason) => `Not started: ${nameOf(reason, REASON_CHARS)}`),
  ];
};

export const summaryOf = ({ branch, results, bill }: ListReport, isNew: boolean, colours: Colours): string => {
  const rows = results.map((it) => [
    String(it.task.number),
    nameOf(it.task.title, 36),
    wordOf(it),
    shortOf(it.commit),
    ...(it.turns > 0 ? [String(it.turns), costOf(it)] : []),
  ]);
  const wanted = results.filter(({ outcome }) => outcome !== "skipped").length;
  const met = results.filter(({ outcome }) => outcome === "met").length;
  const total = `${met} of ${pluralOf(wanted, "task")} met${met > 0 ? `, on ${branch}` : ""}. Cost of this run: ${costOf({ bill })}.`;
  return joined(
    "\n\n",
    headedTableOf(["#", "Task", "Outcome", "Commit", "Turns", "Cost"], rows, "rlllrr", colours),
    reasonLinesOf(results).join("\n"),
    wanted === 0
      ? "Every task is ticked."
      : joined("\n", total, met < wanted ? `The same command${isNew ? ", without --new," : ""} does the rest.` : ""),
  );
};

export const previewOf = (before: ReadonlyArray<TaskResult>, plans: ReadonlyMap<string, Plan>): string =>
  before
    .flatMap((result) => {
      const { task, outcome } = result;
      const head = `${labelOf(task, before.length)} ${nameOf(task.title, 100)}`;
      if (outcome !== "not-started") return `${head} (${wordOf(result)})`;
      return [head, ...(plans.get(task.id)?.checks ?? []).map((check) => `    ${nameOf(checkLineOf(check), 2000)}`)];
    })
    .join("\n");

export const fieldsOf = ({ branch, results, bill }: ListReport, plans: ReadonlyMap<string, Plan>): object => ({
  branch,
  tasks: results.map(({ task, outcome, isEarlier = false, commit, branch, setback, turns, bill }) => ({
    ...{ number: task.number, id: task.id, title: task.title, text: task.text, outcome, earlier: isEarlier },
    ...{ commit: commit ?? null, branch: branch ?? null, reason: setback?.reason ?? null, turns },
    costUsd: reportOf(bill).costUsd,
    usage: reportOf(bill),
    checks: plans.get(task.id)?.checks ?? [],
  })),
  usage: reportOf(bill),
});
