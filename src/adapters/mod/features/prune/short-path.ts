import * as Effect from "effect/Effect";
import { failOpen } from "../../../../core/domain/fail-open.ts";
import { hashOf } from "../../../../core/domain/hash.ts";
import { STATE } from "../../../../core/domain/state-folder.ts";
import type { Originals } from "../../../../ports/originals.ts";
import type { Store } from "../../../../ports/store.ts";
import { attempt, type HostCalls } from "../../host.ts";
import { originalsOf } from "./files.ts";

/** It also removes the links whose thread the host has removed: under `-L`, only a broken link is still a link. */
const LINK = `umask 077 && links=$(dirname "$2") && mkdir -p "$links" && ln -sfn "$1" "$2" &&
  find -L "$links" -maxdepth 1 -type l -lname '*/tool-results' -exec rm -f {} +`;

/** Whether `path`, a file of `folder`, can now be reached through `link`, and no rule of the user's forbids that. */
const makeLink = async (host: HostCalls, folder: string, link: string, path: string): Promise<boolean> => {
  if (!(await host.fs.exists(path))) await host.process.run(["sh", "-c", LINK, "sh", folder, link]);
  const { decision } = await host.tool.check({ tool: "Read", input: { file_path: path } });
  return decision !== "deny" && host.fs.exists(path);
};

/**
 * A batch's files, named through a link in the state folder. A thread holds hundreds of pointers, and its own folder's
 * path would be most of each. Where no link can be made, or it is no shorter, the pointers name the folder itself.
 */
export const batchOriginalsOf = (host: HostCalls, store: Store["Type"]): Originals["Type"] => {
  const originals = originalsOf(host);
  let linked: Promise<boolean> | undefined;
  const shortened = (long: string, name: string) =>
    Effect.gen(function* () {
      const folder = long.slice(0, -name.length - 1);
      const link = yield* store.pathOf(`${STATE.pruned}/${hashOf(folder).slice(-8)}`);
      const short = `${link}/${name}`;
      if (short.length >= long.length) return long;
      linked ??= makeLink(host, folder, link, short);
      return (yield* attempt(() => linked)) ? short : long;
    }).pipe(failOpen("a pointer has its long path", Effect.succeed(long)));
  return { ...originals, pathOf: (name) => Effect.flatMap(originals.pathOf(name), (long) => shortened(long, name)) };
};
