import * as Effect from "effect/Effect";
import * as Schema from "effect/Schema";
import { Store, type StoreError } from "../../ports/store.ts";
import { MadeEdit } from "./edit.ts";
import { type InstallError, refused } from "./error.ts";

const Paths = Schema.Array(Schema.String);

/** All that install has done outside the state folder, which is all that uninstall undoes. */
const Receipt = Schema.Struct({
  version: Schema.Literal(1),
  /** The Claude Code configuration folders that hold the plugin. */
  claudeFolders: Paths,
  edits: Schema.Array(MadeEdit),
  /** Settings files that were not there before. */
  newFiles: Paths,
  /** The text of those that were blank. */
  blankFiles: Schema.optional(Schema.Record({ key: Schema.String, value: Schema.String })),
  commitHooks: Paths,
});
export type Receipt = typeof Receipt.Type;

export const RECEIPT_KEY = "receipt.json";

export const EMPTY_RECEIPT: Receipt = { version: 1, claudeFolders: [], edits: [], newFiles: [], commitHooks: [] };

export const loadReceipt: Effect.Effect<Receipt, InstallError | StoreError, Store> = Effect.gen(function* () {
  const store = yield* Store;
  const text = yield* store.get(RECEIPT_KEY);
  if (text === undefined) return EMPTY_RECEIPT;
  const path = yield* store.pathOf(RECEIPT_KEY);
  return yield* Effect.mapError(Schema.decodeUnknown(Schema.parseJson(Receipt))(text), () =>
    refused(`${path} is damaged, or is from a newer trimtab. Upgrade, or move it away and install again`),
  );
});

/** Called before the change that it records, so that an install that is cut short can still be undone. */
export const amendReceipt = (
  change: (receipt: Receipt) => Partial<Receipt>,
): Effect.Effect<void, InstallError | StoreError, Store> =>
  Effect.gen(function* () {
    const receipt = yield* loadReceipt;
    yield* (yield* Store).put(RECEIPT_KEY, `${JSON.stringify({ ...receipt, ...change(receipt) }, null, 2)}\n`);
  });
