import type * as Effect from "effect/Effect";
import type * as Scope from "effect/Scope";
import type { Agent } from "../../ports/agent.ts";
import type { Shell } from "../../ports/shell.ts";
import type { Plan } from "../goal/plan.ts";
import type { RunRequest } from "../run/request.ts";
import type { RunReport } from "../run/workflow.ts";
import type { TaskError } from "./git.ts";
import type { Task } from "./list.ts";
import type { TaskResult } from "./outcome.ts";
import type { Repository } from "./repository.ts";

/** An agent in one task's worktree. */
export interface Worker {
  readonly agent: Agent["Type"];
  /** Runs the task's goal in a fresh thread. */
  readonly run: (
    agent: Agent["Type"],
    request: Pick<RunRequest, "prompt" | "onTally" | "spent"> & { plan: Plan },
  ) => Effect.Effect<RunReport>;
  /** Where code that the agent may have changed is run: in its sandbox, if it has one. */
  readonly checkShell: Shell["Type"];
  readonly setupShell: Shell["Type"];
}

/** Which list is meant. */
export interface ListPlace {
  readonly repository: Repository;
  /** The list's file: from the repository's root if it is inside, else absolute. */
  readonly file: string;
  /** Tells this run of the file from others, and names the branch. */
  readonly chain?: string | undefined;
  /** Start again, on a new branch. */
  readonly isNew?: boolean | undefined;
}

export type ListEvent =
  | { readonly kind: "note"; readonly task?: Task; readonly text: string }
  | { readonly kind: "started"; readonly task: Task }
  | { readonly kind: "ended"; readonly result: TaskResult };

/** One `trimtab tasks`. */
export interface ListRequest extends ListPlace {
  readonly tasks: ReadonlyArray<Task>;
  /** The goal of each task that is not ticked, by its id. */
  readonly plans: ReadonlyMap<string, Plan>;
  readonly jobs: number;
  /** A command that prepares a worktree. */
  readonly setup?: string | undefined;
  /** For all the tasks of this run together. */
  readonly maxCostUsd?: number | undefined;
  readonly maxTimeMs?: number | undefined;
  readonly hire: (task: Task, cwd: string, worktree: string) => Effect.Effect<Worker, TaskError, Scope.Scope>;
  readonly tell: (event: ListEvent) => Effect.Effect<void>;
}
