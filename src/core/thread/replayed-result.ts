import * as Context from "effect/Context";
import * as Effect from "effect/Effect";
import * as Exit from "effect/Exit";
import * as Runtime from "effect/Runtime";
import { Ledger } from "../../ports/ledger.ts";
import { Originals } from "../../ports/originals.ts";
import { type ArrivingResult, type ResultSettings, receiveResult, type ShownResult } from "./tool-result.ts";

/** As long as a real thread's folder, since the model reads the path in every note. */
const FOLDER = "/home/user/.claude/projects/-home-user-project/00000000-0000-0000-0000-000000000000/tool-results";

/** A replay saves nothing and bills nothing. */
const REPLAY_PORTS: Context.Context<Originals | Ledger> = Context.make(Originals, {
  pathOf: (name) => Effect.succeed(`${FOLDER}/${name}`),
  save: () => Effect.void,
}).pipe(Context.add(Ledger, { record: () => Effect.void }));

const runReplayed = Runtime.runSync(Runtime.updateContext(Runtime.defaultRuntime, () => REPLAY_PORTS));

/** What a workflow gives in a replay. Most results are passed on at once, and those need no fiber. */
export const replayed = <A>(workflow: Effect.Effect<A, never, Originals | Ledger>): A =>
  Exit.isExit(workflow) && Exit.isSuccess(workflow) ? (workflow.value as A) : runReplayed(workflow);

/** What the model would have read of a recorded result. */
export const replayedResultOf = (result: ArrivingResult, settings: ResultSettings): ShownResult =>
  replayed(receiveResult(result, settings));
