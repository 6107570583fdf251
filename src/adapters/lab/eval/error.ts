import * as Data from "effect/Data";
import * as Effect from "effect/Effect";

/** A case, an arm or a folder of results that cannot be used. The message names the file. */
export class FileError extends Data.TaggedError("FileError")<{ readonly message: string }> {}

export const problemAt = (path: string, problem: string): FileError =>
  new FileError({ message: `${path}: ${problem}` });

/** File work whose failure is put down to `path`. */
export const onFile = <A>(path: string, work: (path: string) => Promise<A>): Effect.Effect<A, FileError> =>
  Effect.tryPromise({
    try: () => work(path),
    catch: (error) =>
      problemAt(path, (error as NodeJS.ErrnoException).code === "ENOENT" ? "not found" : (error as Error).message),
  });
