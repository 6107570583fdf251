import * as Cause from "effect/Cause";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import type { Shell } from "../../ports/shell.ts";
import { addBills, type Bill, NO_BILL } from "../domain/bill.ts";
import { failOpen, reasonOf } from "../domain/fail-open.ts";
import type { Plan } from "../goal/plan.ts";
import { cautionsOf } from "../goal/wording.ts";
import type { Tally } from "../run/tally.ts";
import { forgetWorktree, INTERRUPTED, setAside } from "./aside.ts";
import { isUnchanged, snapshot, stageWork, watch } from "./changes.ts";
import type { TaskError } from "./git.ts";
import { cwdOf, furnish, join, setUp } from "./join.ts";
import type { Task } from "./list.ts";
import { type Caps, haltOf, type Setback, setbackOf, type TaskResult } from "./outcome.ts";
import type { Open, Recorder, Spent } from "./record.ts";
import { readFreeTip } from "./repository.ts";
import type { ListRequest } from "./request.ts";
import { promptOf } from "./wording.ts";
import { addWorktree, removeWorktree } from "./worktree.ts";

/** A list under way. */
export interface Listing {
  readonly request: ListRequest;
  readonly recorder: Recorder;
  /** The folder of its worktrees. */
  readonly home: string;
  readonly joins: Effect.Semaphore;
  /** What each task of this run has spent so far. */
  readonly tallies: Map<string, Tally>;
  readonly spent: Effect.Effect<Bill>;
  readonly capsLeft: Effect.Effect<Caps>;
  readonly end: (result: TaskResult) => Effect.Effect<void>;
}

export const NOTHING_SPENT: Spent = { turns: 0, bill: NO_BILL };

const setbackIn = (error: Setback | TaskError): Setback => ("reason" in error ? error : { reason: error.message });

/** A worktree at the branch's tip, set up and with an agent in it. */
const prepare = ({ request, recorder, capsLeft }: Listing, task: Task, plan: Plan, folder: string) =>
  Effect.gen(function* () {
    const { repository, setup } = request;
    const worktree = yield* addWorktree(repository, folder, yield* readFreeTip(repository, recorder.read().branch));
    const job = { request, task, plan, worktree };
    const hasCopied = yield* furnish(job);
    const worker = yield* request.hire(task, cwdOf(job), folder);
    const { maxTimeMs = Number.POSITIVE_INFINITY } = yield* capsLeft;
    yield* setUp(job, worker, Math.min(plan.limits.checkTimeoutMs, Math.max(1, maxTimeMs)));
    const prepared = hasCopied || setup ? yield* snapshot(worktree) : undefined;
    return { worker, job: { ...job, worktree: { ...worktree, prepared } } };
  });

/** Up to the task's commit. From the moment that the agent may write, the record names the worktree. */
const work = (listing: Listing, task: Task, plan: Plan, folder: string) =>
  Effect.gen(function* () {
    const { request, recorder, tallies, spent, capsLeft } = listing;
    const { branch, spent: earlier } = recorder.read();
    const hold = (open: Open) => recorder.update((it) => ({ ...it, open: { ...it.open, [task.id]: open } }));

    const { job, worker } = yield* Effect.mapError(
      prepare(listing, task, plan, folder),
      (error): Setback => ({ ...setbackIn(error), spreads: "surely" }),
    );
    const open = { ...job.worktree, number: task.number, title: task.title };

    const left = yield* capsLeft;
    const halt = haltOf([], request, left);
    if (halt) return yield* Effect.fail<Setback>({ reason: halt });
    yield* hold(open);
    const before = earlier[task.id] ?? NOTHING_SPENT;
    const onTally = (tally: Tally) => {
      tallies.set(task.id, tally);
      const bill = [before.bill, tally.bill, tally.sideCalls].reduce(addBills);
      const sum = { turns: before.turns + tally.turns.length, bill };
      const saving = recorder.update((it) => ({ ...it, spent: { ...it.spent, [task.id]: sum } }));
      return failOpen("a task's cost was not saved", Effect.void)(saving);
    };
    const capped = { ...plan, limits: { ...plan.limits, ...left } };
    const { agent, mayHaveWritten } = yield* watch(worker.agent, job.worktree);
    const report = yield* worker.run(agent, { prompt: promptOf(task), plan: capped, onTally, spent });
    for (const text of report.goal ? cautionsOf(report.goal) : []) yield* request.tell({ kind: "note", task, text });

    // A tick in the list is no work.
    const paths = request.file.startsWith("/") ? [] : [request.file];
    const staged = yield* stageWork(job.worktree, { paths, mayHaveWritten });
    yield* hold({ ...open, staged });
    const setback = setbackOf(report, request);
    return yield* setback ? Effect.fail(setback) : join(job, worker, staged, branch, listing.joins);
  }).pipe(Effect.mapError(setbackIn), Effect.scoped);

type Ending = Omit<TaskResult, "task" | keyof Spent>;

/** Puts the work of a task that has no commit on a branch. */
const keep = ({ request, recorder }: Listing, task: Task, cause: Cause.Cause<Setback>) =>
  Effect.gen(function* () {
    const { branch, open } = recorder.read();
    const held = open[task.id];
    const isInterrupted = Cause.isInterruptedOnly(cause);
    const [setback = isInterrupted ? INTERRUPTED : { reason: reasonOf(cause) }] = Cause.failures(cause);
    const outcome = isInterrupted ? "interrupted" : held ? "set-aside" : "not-started";
    if (held === undefined) return { outcome, setback } satisfies Ending;
    const tree = held.staged ?? (yield* stageWork(held));
    const isEmpty = (isInterrupted || setback.cause === "agent-failed") && (yield* isUnchanged(held, held.start, tree));
    const aside = isEmpty ? {} : yield* setAside(request.repository, branch, held, tree, setback);
    return { outcome, setback, ...aside } satisfies Ending;
  });

/** One try at a task. However it ends, its work is on a branch before its worktree goes. */
export const attempt = (listing: Listing, task: Task, plan: Plan): Effect.Effect<void, never, Shell> =>
  Effect.gen(function* () {
    const { request, recorder, home } = listing;
    // Never a name used before: a process that outlived a killed run may still write there.
    const folder = `${home}/${task.number}-${crypto.randomUUID().slice(0, 8)}`;
    const settle = (exit: Exit.Exit<string, Setback>) =>
      Effect.gen(function* () {
        const ending: Ending = Exit.isSuccess(exit)
          ? { outcome: "met", commit: exit.value }
          : yield* keep(listing, task, exit.cause);
        const tidying = Effect.zipRight(forgetWorktree(recorder, task.id), removeWorktree(request.repository, folder));
        yield* failOpen(`${folder} was not removed`, Effect.void)(tidying);
        return ending;
      }).pipe(
        Effect.catchAll(({ message }) =>
          Effect.succeed<Ending>({
            outcome: "set-aside",
            setback: { reason: `its work is still in ${folder}, because ${message}` },
          }),
        ),
        Effect.flatMap((it) => listing.end({ task, ...(recorder.read().spent[task.id] ?? NOTHING_SPENT), ...it })),
      );
    yield* request.tell({ kind: "started", task });
    yield* Effect.exit(Effect.onExit(work(listing, task, plan, folder), settle));
  });
