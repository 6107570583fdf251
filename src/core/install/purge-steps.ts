import * as Effect from "effect/Effect";
import * as Record from "effect/Record";
import { DRAFT_MARK, Store } from "../../ports/store.ts";
import { UserFiles } from "../../ports/user-files.ts";
import { STATE } from "../domain/state-folder.ts";
import { isOwnText, LAYOUTS, type Layout } from "./own-files.ts";
import type { InstallEffect, Removal } from "./step.ts";

interface Entry {
  readonly path: string;
  /** A folder of the layout goes if it is left empty. */
  readonly kind: "own" | "other" | "folder";
}

const isOwn = (path: string, { holds, proof }: Layout): InstallEffect<boolean> =>
  Effect.gen(function* () {
    const files = yield* UserFiles;
    if (holds === undefined) return true;
    const text = yield* Effect.orElseSucceed(files.read(proof ? `${path}/${proof}` : path), () => undefined);
    return isOwnText(holds, text ?? "");
  });

/** What is at `path` or below it. A folder comes after what it holds. */
const survey = (path: string, layout: Layout): InstallEffect<ReadonlyArray<Entry>> =>
  Effect.gen(function* () {
    const [level, ...levels] = layout.levels;
    if (level === undefined) return [{ path, kind: (yield* isOwn(path, layout)) ? "own" : "other" }];
    const names = yield* Effect.orElseSucceed((yield* UserFiles).namesIn(path), () => undefined);
    if (names === undefined) return [{ path, kind: "other" }];
    const inner = yield* Effect.forEach(names, (name) => {
      // A draft that a crash left bears its record's name.
      const [record = ""] = name.split(DRAFT_MARK);
      return level.test(record)
        ? survey(`${path}/${name}`, { ...layout, levels })
        : Effect.succeed<ReadonlyArray<Entry>>([{ path: `${path}/${name}`, kind: "other" }]);
    });
    return [...inner.flat(), { path, kind: "folder" }];
  });

const removalOf = (path: string, entries: ReadonlyArray<Entry>, files: UserFiles["Type"]): Removal => {
  const pathsOf = (kind: Entry["kind"]) => entries.flatMap((it) => (it.kind === kind ? [it.path] : []));
  const [own, [other, ...others]] = [pathsOf("own"), pathsOf("other")];
  const paid = own.filter((it) => it.startsWith(`${path}/paid/`)).length;
  const summary = [
    other === undefined ? `remove ${path}` : `remove trimtab's files from ${path}`,
    ...(paid > 0 ? [`with the results of ${paid} paid ${paid === 1 ? "eval" : "evals"}`] : []),
  ].join(", ");
  const apply = Effect.all([...own.map(files.remove), ...pathsOf("folder").map(files.removeIfEmpty)], {
    discard: true,
  });
  if (other === undefined) return { steps: [{ summary, apply }], left: [] };
  const more = others.length > 0 ? `, and ${others.length} more in ${path}` : "";
  return {
    steps: own.length > 0 ? [{ summary, apply }] : [],
    left: [`kept, as another program's or damaged: ${other}${more}`],
  };
};

/** The steps that delete the user's data from the state folder, and nothing else that is there. */
export const purgePlan: InstallEffect<Removal> = Effect.gen(function* () {
  const [store, files] = yield* Effect.all([Store, UserFiles]);
  const present = new Set((yield* store.list(".")).map(({ name }) => name));
  const removals = yield* Effect.forEach(
    Record.keys(STATE).filter((key) => present.has(STATE[key])),
    (key) =>
      Effect.flatMap(store.pathOf(STATE[key]), (path) =>
        Effect.map(survey(path, LAYOUTS[key]), (entries) => removalOf(path, entries, files)),
      ),
  );
  return { steps: removals.flatMap(({ steps }) => steps), left: removals.flatMap(({ left }) => left) };
});
