import * as Effect from "effect/Effect";
import { Store } from "../../ports/store.ts";
import { UserFiles } from "../../ports/user-files.ts";
import { withoutHostFiles } from "../domain/host-files.ts";
import { MARKETPLACE } from "./claude-steps.ts";
import { refused } from "./error.ts";
import { type InstallEffect, readToCompare, type Step } from "./step.ts";

/** Where the copy lives in the state folder. The plugin runs from it, so it must outlast npx's cache and Node's versions. */
export const COPY_KEY = "install";

const LISTING = {
  name: MARKETPLACE,
  owner: { name: "The trimtab authors" },
  plugins: [{ name: "trimtab", source: "./dist/plugin" }],
};

/** Written first, so it marks even half a copy as ours. */
const MARKETPLACE_FILE = ".claude-plugin/marketplace.json";

/** TRIMTAB_HOME may name a shared folder, where `install` can be somebody else's. */
export const isForeign = (copy: string): InstallEffect<boolean> =>
  Effect.map(
    Effect.flatMap(UserFiles, (files) => files.below(copy)),
    (names) => withoutHostFiles(names).length > 0 && !names.includes(MARKETPLACE_FILE),
  );

const textsBelow = (folder: string): InstallEffect<ReadonlyMap<string, string | undefined>> =>
  Effect.gen(function* () {
    const files = yield* UserFiles;
    const names = withoutHostFiles(yield* files.below(folder));
    return new Map(
      yield* Effect.forEach(names, (name) => Effect.all([Effect.succeed(name), readToCompare(`${folder}/${name}`)])),
    );
  });

/** The step that makes `copy` hold this package's build, if it does not already. */
export const copySteps = (packageRoot: string, copy: string, version: string): InstallEffect<ReadonlyArray<Step>> =>
  Effect.gen(function* () {
    const files = yield* UserFiles;
    if (yield* isForeign(copy)) {
      return yield* refused(
        `${copy} holds files that are not trimtab's: move them, or set TRIMTAB_HOME to another folder`,
      );
    }
    const wanted = new Map([
      [MARKETPLACE_FILE, JSON.stringify(LISTING)],
      ...[...(yield* textsBelow(`${packageRoot}/dist`))].map(([name, text]) => [`dist/${name}`, text ?? ""] as const),
      ["package.json", JSON.stringify({ name: "trimtab", version, type: "module" })],
    ]);
    const present = yield* textsBelow(copy);
    const changed = [...wanted].filter(([name, text]) => present.get(name) !== text);
    const stale = [...present.keys()].filter((name) => !wanted.has(name));
    if (changed.length + stale.length === 0) return [];
    // File by file, so that a session that starts meanwhile always finds a plugin.
    const apply = Effect.zipRight(
      Effect.forEach(changed, ([name, text]) =>
        files.write(`${copy}/${name}`, text, text.startsWith("#!") ? 0o700 : 0o600),
      ),
      Effect.forEach(stale, (name) => files.remove(`${copy}/${name}`), { discard: true }),
    );
    return [{ summary: `${present.size === 0 ? "copy" : "upgrade to"} trimtab ${version} in ${copy}`, apply }];
  });

export const hasCopy: Effect.Effect<boolean, never, Store> = Effect.match(
  Effect.flatMap(Store, (store) => store.get(`${COPY_KEY}/dist/cli.js`)),
  { onSuccess: (text) => text !== undefined, onFailure: () => false },
);
