import * as Effect from "effect/Effect";
import { Env } from "../../ports/env.ts";
import type { Model } from "../../ports/model.ts";
import { isSuccess, Shell } from "../../ports/shell.ts";
import type { Store } from "../../ports/store.ts";
import { failOpen } from "../domain/fail-open.ts";
import { type Brief, type Briefer, decide } from "./decide.ts";
import { recordDecision } from "./decision-log.ts";
import type { BriefRequest } from "./spec.ts";

export interface BriefOptions extends Briefer {
  /** The folder whose files are matched against the request. */
  readonly cwd: string;
  readonly isRecorded: boolean;
}

/** Likely files are a courtesy, and a prompt must not wait long for them. */
const LISTING_TIMEOUT_MS = 2000;
/** In a larger project a name says too little, and matching them all would be felt. */
const LISTED_FILES = 50_000;

const projectFilesOf = (cwd: string): Effect.Effect<ReadonlyArray<string>, never, Shell> =>
  Shell.pipe(
    Effect.flatMap((shell) => shell.run({ argv: ["git", "ls-files", "-z"], cwd, timeoutMs: LISTING_TIMEOUT_MS })),
    Effect.map((listing) => (isSuccess(listing) ? listing.stdout.split("\0").slice(0, -1) : [])),
    Effect.map((files) => (files.length > LISTED_FILES ? [] : files.filter((file) => !file.includes("\n")))),
    Effect.orElseSucceed(() => []),
  );

/** Briefs a prompt for the CLI or the plugin. `TRIMTAB_AUTONOMOUS=1` is read here, so that no caller can forget it. */
export const briefPrompt = (
  given: BriefRequest,
  options: BriefOptions,
): Effect.Effect<Brief, never, Model | Shell | Env | Store> =>
  Effect.gen(function* () {
    const isUnattended = /^(?:1|true|yes)$/i.test((yield* (yield* Env).read("TRIMTAB_AUTONOMOUS")) ?? "");
    const request = { ...given, isAutonomous: given.isAutonomous || isUnattended || given.checks !== undefined };
    const brief = yield* decide(request, yield* projectFilesOf(options.cwd), options);
    if (options.isRecorded)
      yield* recordDecision(request, brief, options).pipe(failOpen("recording the brief", Effect.void));
    return brief;
  });
