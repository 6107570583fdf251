import * as Effect from "effect/Effect";
import * as Option from "effect/Option";
import * as Schema from "effect/Schema";
import { hashOf } from "../../../core/domain/hash.ts";
import { STATE } from "../../../core/domain/state-folder.ts";
import { savedNameOf } from "../../../core/readers/output/saved-name.ts";
import { overBudget, savedPathOf, saveOutput } from "../../../core/thread/saved-output.ts";
import { Store, type StoreError } from "../../../ports/store.ts";
import { callHost, type Host, type HostError } from "../host.ts";

// Outputs lie in many threads' folders. One record each, named BYTES-NAME.json, lets one budget cover them all.
const INDEX = STATE.outputIndex;

const IndexRecord = Schema.parseJson(
  Schema.Struct({
    version: Schema.Literal(1),
    path: Schema.String.pipe(Schema.pattern(/\/tool-results\/trimtab-[\da-f]+\.txt$/)),
  }),
);

type Saving<A> = Effect.Effect<A, StoreError | HostError, Store | Host>;

export interface Place {
  readonly path: string;
  readonly save: (output: string) => Saving<void>;
}

const makeRoom: Saving<void> = Effect.gen(function* () {
  const store = yield* Store;
  const records = (yield* store.list(INDEX)).map((entry) => ({
    ...entry,
    bytes: Number.parseInt(entry.name, 10) || 0,
  }));
  for (const { name } of overBudget(records)) {
    const record = Schema.decodeUnknownOption(IndexRecord)(yield* store.get(`${INDEX}/${name}`));
    // The host may have removed the thread already.
    if (Option.isSome(record)) yield* Effect.ignore(callHost((host) => host.fs.remove(record.value.path)));
    yield* store.remove(`${INDEX}/${name}`);
  }
});

/** Listing a full index costs as much as the rest of a save, so room is made at a process's first save and then only this often. */
const BETWEEN_SWEEPS = { saves: 25, bytes: 5 * 1024 * 1024 };
let unswept = BETWEEN_SWEEPS;

const makeRoomIfDue = (savedBytes: number): Saving<void> =>
  Effect.suspend(() => {
    unswept = { saves: unswept.saves + 1, bytes: unswept.bytes + savedBytes };
    if (unswept.saves < BETWEEN_SWEEPS.saves && unswept.bytes < BETWEEN_SWEEPS.bytes) return Effect.void;
    unswept = { saves: 0, bytes: 0 };
    return makeRoom;
  });

/** Beside the outputs that the host saves itself, which the agent may read without asking. */
export const placeOf = (callId: string): Saving<Place> =>
  Effect.gen(function* () {
    const name = savedNameOf(hashOf(callId));
    const { transcriptPath } = yield* callHost((host) => host.session.info());
    if (!transcriptPath) return { path: yield* savedPathOf(name), save: (output) => saveOutput(name, output) };
    const path = `${transcriptPath.replace(/\.jsonl$/, "")}/tool-results/${name}`;
    const save = (output: string): Saving<void> =>
      Effect.gen(function* () {
        const bytes = new TextEncoder().encode(output).length;
        yield* (yield* Store).put(`${INDEX}/${bytes}-${name}.json`, JSON.stringify({ version: 1, path }));
        yield* callHost((host) => host.fs.write(path, output));
        yield* makeRoomIfDue(bytes);
      });
    return { path, save };
  });
