import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import { keptTextOf } from "../../../core/domain/kept-text.ts";
import { type Shell, type ShellEnd, ShellError, type ShellRequest } from "../../../ports/shell.ts";
import { attempt, type HostCalls, type HostError } from "../host.ts";

/** Kept from each end of a stream. Whatever reads it does so within a hook's ten seconds. */
const KEPT_CHARS = 2 * 1024 * 1024;

const startErrorOf = ({ argv: [program], cwd }: ShellRequest, { message }: HostError, { fs }: HostCalls) =>
  Effect.gen(function* () {
    // The host reports a missing working folder as a missing program.
    if (
      cwd !== undefined &&
      !(yield* Effect.orElseSucceed(
        attempt(() => fs.exists(cwd)),
        () => true,
      ))
    ) {
      return yield* new ShellError({
        reason: "not-started",
        message: `cannot start ${program}: ${cwd} does not exist`,
      });
    }
    return yield* /ENOENT|not found/i.test(message)
      ? new ShellError({ reason: "not-found", message: `${program} was not found on PATH` })
      : new ShellError({ reason: "not-started", message: `cannot start ${program}: ${message}` });
  });

/**
 * Streams the child, because the host's one-shot call keeps only the start of a long output, gives none after a
 * timeout, reports a signal as exit code 1 and stops at ten minutes. The host ends the child on Esc.
 */
export const shellOf = (host: HostCalls, confinement: { readonly sandbox?: true } = {}): Shell["Type"] => ({
  run: (request) =>
    Effect.gen(function* () {
      const { argv, cwd, env, stdin: input, timeoutMs } = request;
      const kept = { stdout: keptTextOf(KEPT_CHARS), stderr: keptTextOf(KEPT_CHARS) };
      const child = yield* attempt(() => host.process.spawn({ argv, cwd, env, input, ...confinement }));
      const drain = async (): Promise<ShellEnd> => {
        let piece = await child.next();
        for (; !piece.done; piece = await child.next()) kept[piece.value.stream].add(piece.value.text);
        const { code, signal } = piece.value;
        return code === null ? { kind: "signalled", signal: String(signal) } : { kind: "exited", code };
      };
      const stop = Effect.ignore(attempt(() => child.return({ code: null, signal: null })));
      const ended = yield* attempt(drain).pipe(
        Effect.onInterrupt(() => stop),
        Effect.timeoutOption(timeoutMs),
      );
      const end = Option.getOrElse(ended, (): ShellEnd => ({ kind: "timed-out" }));
      return { end, stdout: kept.stdout.read(), stderr: kept.stderr.read() };
    }).pipe(Effect.catchAll((error) => startErrorOf(request, error, host))),
});
