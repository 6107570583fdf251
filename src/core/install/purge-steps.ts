import * as Effect from "effect/Effect";
import { Store } from "../../ports/store.ts";
import { UserFiles } from "../../ports/user-files.ts";
import { STATE } from "../domain/state-folder.ts";
import type { InstallEffect, Step } from "./step.ts";

/** A record, its lock, or a draft of it that a crash left. */
const JSON_FILE = /\.json(?:$|\W)/;

/** How trimtab names what it writes, in the folders whose names a project may well use too. */
const OWN_NAMES: Readonly<Record<string, RegExp>> = {
  [STATE.captures]: /\.jsonl$/,
  [STATE.chains]: JSON_FILE,
  [STATE.decisions]: JSON_FILE,
  [STATE.evals]: /^(?:scripted|paid)$/,
  [STATE.goals]: JSON_FILE,
  [STATE.handoffs]: JSON_FILE,
  [STATE.ledger]: /^\d{4}-\d\d$/,
  [STATE.outputs]: /^trimtab-/,
  [STATE.threads]: JSON_FILE,
};

const purgeStepsOf = (name: string, isFolder: boolean): InstallEffect<ReadonlyArray<Step>> =>
  Effect.gen(function* () {
    const [store, files] = yield* Effect.all([Store, UserFiles]);
    const path = yield* store.pathOf(name);
    const whole = [{ summary: `remove ${path}`, apply: files.remove(path) }];
    const pattern = OWN_NAMES[name];
    if (pattern === undefined) return whole;
    if (!isFolder) return [];
    const entries = yield* store.list(name);
    const own = entries.filter((entry) => pattern.test(entry.name));
    if (own.length === entries.length) return whole;
    const apply = Effect.forEach(own, (entry) => files.remove(`${path}/${entry.name}`), { discard: true });
    return own.length === 0 ? [] : [{ summary: `remove trimtab's files from ${path}, and keep the others`, apply }];
  });

/** Removes these entries of the state folder, and nothing else, since TRIMTAB_HOME may name a shared folder. */
export const purgeSteps = (names: ReadonlyArray<string>): InstallEffect<ReadonlyArray<Step>> =>
  Effect.gen(function* () {
    const present = (yield* (yield* Store).list(".")).filter(({ name }) => names.includes(name));
    return (yield* Effect.forEach(present, ({ name, isFolder }) => purgeStepsOf(name, isFolder))).flat();
  });
