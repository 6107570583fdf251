import * as Effect from "effect/Effect";
import * as ExecutionStrategy from "effect/ExecutionStrategy";
import * as Exit from "effect/Exit";
import * as Fiber from "effect/Fiber";
import * as Mailbox from "effect/Mailbox";
import * as Scope from "effect/Scope";
import * as Stream from "effect/Stream";
import { failOpen } from "../../core/domain/fail-open.ts";
import type { CaptureRecord } from "../../core/measure/capture-record.ts";
import { createCaptureFile } from "./capture-file.ts";
import type { Passing, Watch } from "./passing.ts";
import { makeRecorder } from "./recorder.ts";
import type { ProxyError } from "./relay.ts";

export interface CaptureOptions<A, E, R> {
  /** Starts the proxy whose requests are recorded. */
  readonly start: (watch: Watch) => Effect.Effect<A, E, R>;
  readonly file: string;
  readonly onRecord: (record: CaptureRecord, isSaved: boolean) => Effect.Effect<void>;
}

/**
 * Runs a proxy while the scope lasts, and records what passes. A request that cannot be recorded is
 * still forwarded. When the scope closes, the requests still under way are cut off and recorded too.
 */
export const startCapture = <A, E, R>(
  options: CaptureOptions<A, E, R>,
): Effect.Effect<A, E | ProxyError, R | Scope.Scope> =>
  Effect.gen(function* () {
    // Made first, so that it closes last: after the proxy has ended every exchange.
    const recording = yield* Effect.scopeWith((scope) => Scope.fork(scope, ExecutionStrategy.sequential));
    const passed = yield* Mailbox.make<Passing>();
    const started = yield* options.start((passing) => passed.unsafeOffer(passing));
    const append = yield* Scope.extend(createCaptureFile(options.file), recording);

    const recordOf = makeRecorder();
    const turn = yield* Effect.makeSemaphore(1);
    const keep = (passing: Passing) =>
      Effect.gen(function* () {
        const captured = yield* Effect.promise(() => recordOf(passing));
        if (captured === undefined) return;
        yield* turn.withPermits(1)(
          Effect.onExit(append(captured), (exit) => options.onRecord(captured.record, Exit.isSuccess(exit))),
        );
      }).pipe(failOpen("a request was forwarded but not saved", Effect.void));
    const keeping = yield* Mailbox.toStream(passed).pipe(
      Stream.mapEffect(keep, { concurrency: "unbounded", unordered: true }),
      Stream.runDrain,
      Effect.forkDaemon,
    );
    yield* Scope.addFinalizer(recording, Effect.zipRight(passed.end, Fiber.await(keeping)));
    return started;
  });
