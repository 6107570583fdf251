import * as Clock from "effect/Clock";
import * as Effect from "effect/Effect";
import type { Shell } from "../../ports/shell.ts";
import { Store } from "../../ports/store.ts";
import { addBills, type Bill, NO_BILL } from "../domain/bill.ts";
import type { Tally } from "../run/tally.ts";
import { recover } from "./aside.ts";
import { attempt, type Listing, NOTHING_SPENT } from "./attempt.ts";
import { exec, TaskError } from "./git.ts";
import type { Task } from "./list.ts";
import { capsLeftOf, haltOf, type TaskResult } from "./outcome.ts";
import { type ListKeys, type ListRecord, listKeysOf, loadRecord, makeRecorder } from "./record.ts";
import { findFreeName, findMet, findTip, moveBranch, readFreeTip } from "./repository.ts";
import type { ListPlace, ListRequest } from "./request.ts";
import { slugOf } from "./wording.ts";

export const keysOf = ({ repository, file, chain = "" }: ListPlace): ListKeys =>
  listKeysOf(repository.root, `${file}\n${chain}`);

/** How a list stands before a run. */
export interface Standing {
  readonly record: ListRecord;
  /** Whether its branch is there yet. One that was deleted starts again from the user's commit. */
  readonly hasBranch: boolean;
  /** The commit of each task that is met, by its id. */
  readonly met: ReadonlyMap<string, string>;
}

/** Changes nothing. */
export const findStanding = (place: ListPlace): Effect.Effect<Standing, TaskError, Shell | Store> =>
  Effect.gen(function* () {
    const { repository, file, chain, isNew } = place;
    const saved = yield* loadRecord(keysOf(place).record);
    if (saved && !isNew) {
      const tip = yield* findTip(repository, saved.branch);
      const met = yield* findMet(repository, saved.base, tip?.commit ?? repository.head);
      return { record: saved, hasBranch: tip !== undefined, met };
    }
    const branch = yield* findFreeName(repository, `trimtab/${slugOf(chain ?? file.replace(/^.*\/|\.\w+$/g, ""))}`);
    const { root, head: base } = repository;
    const record = { version: 1, root, branch, base, spent: {}, open: saved?.open ?? {} } as const;
    return { record, hasBranch: false, met: new Map() };
  });

export const resultBefore = ({ record, met }: Standing, task: Task): TaskResult => {
  const commit = met.get(task.id);
  const spent = record.spent[task.id] ?? NOTHING_SPENT;
  if (commit) return { task, ...spent, outcome: "met", isEarlier: true, commit };
  return { task, ...spent, outcome: task.isTicked ? "skipped" : "not-started" };
};

export interface ListReport {
  readonly branch: string;
  /** In the list's order. */
  readonly results: ReadonlyArray<TaskResult>;
  /** What this run spent, side calls included. */
  readonly bill: Bill;
}

/** Does the tasks that are not met yet. The caller holds the list's lock. */
export const runList = (
  request: ListRequest,
  standing: Standing,
  onInterrupt: (report: ListReport) => Effect.Effect<void> = () => Effect.void,
): Effect.Effect<ListReport, TaskError, Shell | Store> =>
  Effect.gen(function* () {
    const { repository, tasks, plans, tell } = request;
    const { branch } = standing.record;
    const keys = keysOf(request);
    const sinceMs = yield* Clock.currentTimeMillis;
    const results = new Map(tasks.map((task) => [task.id, resultBefore(standing, task)]));
    const due = tasks.filter(({ id }) => results.get(id)?.outcome === "not-started");

    const recorder = yield* makeRecorder(keys.record, standing.record);
    if (due.length > 0) {
      yield* recorder.update((record) => record);
      yield* standing.hasBranch ? readFreeTip(repository, branch) : moveBranch(repository, branch, "", repository.head);
    }
    yield* recover(request, recorder, keys.worktrees, standing.met);

    const home = yield* Effect.mapError(
      (yield* Store).pathOf(keys.worktrees),
      ({ message }) => new TaskError({ message }),
    );
    const ended: Array<TaskResult> = [];
    const tallies = new Map<string, Tally>();
    const spent = Effect.sync(() =>
      [...tallies.values()].flatMap(({ bill, sideCalls }) => [bill, sideCalls]).reduce(addBills, NO_BILL),
    );
    const capsLeft = Effect.zipWith(spent, Clock.currentTimeMillis, ({ usd }, nowMs) =>
      capsLeftOf(request, { usd, ms: nowMs - sinceMs }),
    );
    const end = (result: TaskResult) => {
      ended.push(result);
      results.set(result.task.id, result);
      return tell({ kind: "ended", result });
    };
    const joins = yield* Effect.makeSemaphore(1);
    const listing: Listing = { request, recorder, home, joins, tallies, spent, capsLeft, end };
    const report = Effect.map(spent, (bill) => ({ branch, results: [...results.values()], bill }));

    const take = (task: Task) =>
      Effect.gen(function* () {
        const [plan, reason] = [plans.get(task.id), haltOf(ended, request, yield* capsLeft)];
        if (reason) results.set(task.id, { ...resultBefore(standing, task), setback: { reason } });
        else if (plan) yield* attempt(listing, task, plan);
      });
    yield* Effect.forEach(due, take, { concurrency: request.jobs, discard: true }).pipe(
      Effect.onInterrupt(() => Effect.flatMap(report, onInterrupt)),
      Effect.ensuring(Effect.ignore(exec(repository.root, ["rmdir", home, home.replace(/\/\w+$/, "")]))),
    );
    return yield* report;
  });
