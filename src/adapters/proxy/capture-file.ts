import { mkdir, open, rm, stat } from "node:fs/promises";
import { dirname } from "node:path";
import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import type * as Scope from "effect/Scope";
import { jsonOfLine } from "../../core/domain/json-line.ts";
import { CaptureRecord } from "../../core/measure/capture-record.ts";
import type { Captured } from "./recorder.ts";
import { ProxyError } from "./relay.ts";

const attempt = <A>(what: string, work: () => Promise<A>): Effect.Effect<A, ProxyError> =>
  Effect.tryPromise({
    try: work,
    catch: (error) => new ProxyError({ message: `cannot ${what}: ${(error as Error).message}` }),
  });

/** Makes a new private file, never over an old one, and gives what adds a line to it. Left empty, it is removed. */
export const createCaptureFile = (
  path: string,
): Effect.Effect<(captured: Captured) => Effect.Effect<void, ProxyError>, ProxyError, Scope.Scope> =>
  Effect.acquireRelease(
    attempt(`create ${path}`, async () => {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      return open(path, "ax", 0o600);
    }),
    (file) =>
      Effect.ignore(
        Effect.tryPromise(async () => {
          if ((await file.stat()).size === 0) await rm(path);
          await file.close();
        }),
      ),
  ).pipe(
    Effect.map(
      (file) =>
        ({ record, body }) =>
          attempt(`write ${path}`, () => file.appendFile(`${JSON.stringify({ ...record, body })}\n`)),
    ),
  );

export interface Capture {
  /** In the order sent, without their bodies. */
  readonly records: ReadonlyArray<CaptureRecord>;
  /** Lines that were cut short, or are no record of this version. */
  readonly skippedLines: number;
}

export const readCaptureFile = (path: string): Effect.Effect<Capture, ProxyError> =>
  attempt(`read ${path}`, async () => {
    if (!(await stat(path)).isFile()) throw new Error("it is not a file");
    const records: Array<CaptureRecord> = [];
    let skippedLines = 0;
    for await (const line of (await open(path)).readLines()) {
      const record = Schema.decodeUnknownOption(CaptureRecord)(jsonOfLine(line));
      if (Option.isSome(record)) records.push(record.value);
      else if (line.trim() !== "") skippedLines++;
    }
    return { records: records.sort((a, b) => a.number - b.number), skippedLines };
  });
