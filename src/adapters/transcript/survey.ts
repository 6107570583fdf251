import { basename, sep } from "node:path";
import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import * as Order from "effect/Order";
import { failOpen } from "../../core/domain/fail-open.ts";
import type { Selection } from "../../core/domain/selection.ts";
import type { Audit } from "../../core/measure/audit/audit.ts";
import type { ThreadAudit } from "../../core/measure/audit/thread.ts";
import type { FoundFile } from "./find.ts";
import { type LineCounts, readTranscript } from "./read.ts";

/** Codex can pack old rollouts with zstd, which Node 20 cannot read. They are found so that they can be owned up to. */
export const TRANSCRIPT_NAME = /\.jsonl(?:\.record|\.zst)?$/;

export interface Survey {
  readonly files: number;
  readonly bytes: number;
  readonly lines: number;
  readonly tornLines: number;
  readonly unknownLines: number;
  readonly unreadableFiles: number;
  readonly packedFiles: number;
}

/** Parents come before what was made from them: Claude Code's subagents last, and Codex's files by their dated names. */
const rankOf = ({ path }: FoundFile): string => {
  if (basename(path).startsWith("rollout-")) return basename(path);
  return path.includes(`${sep}subagents${sep}`) ? "subagent" : "";
};

/** Feeds `files` to an audit, one at a time. `onFile` hears the share of the bytes that is done. */
export const surveyTranscripts = (
  files: ReadonlyArray<FoundFile>,
  selection: Selection,
  audit: Audit,
  onFile: (done: number) => Effect.Effect<void>,
): Effect.Effect<Survey> =>
  Effect.gen(function* () {
    const recent = files.filter(({ modifiedMs }) => modifiedMs >= selection.sinceMs);
    const plain = recent.filter(({ path }) => !path.endsWith(".zst"));
    const allBytes = plain.reduce((sum, { bytes }) => sum + bytes, 0);
    const sums = { files: 0, bytes: 0, lines: 0, tornLines: 0, unknownLines: 0, unreadableFiles: 0 };
    // A subagent starts wherever its thread's shell then stood, but belongs to the thread's project.
    const projects = new Map<string, string>();

    const survey = ({ path }: FoundFile): Effect.Effect<LineCounts, unknown> => {
      let thread: ThreadAudit | undefined;
      const reading = readTranscript(path, (event, agent) => {
        if (event.kind !== "thread") return thread?.take(event);
        const project = projects.get(event.rootId ?? event.id) ?? event.project;
        projects.set(event.id, project);
        if (selection.hasProject(project)) thread = audit.begin({ ...event, agent, project });
        return thread ?? "enough";
      });
      return Effect.tap(reading, () => thread?.end());
    };

    for (const file of Arr.sortWith(plain, rankOf, Order.string)) {
      const counts = yield* failOpen("skipped a file", Effect.succeed(undefined))(survey(file));
      sums[counts ? "files" : "unreadableFiles"]++;
      sums.bytes += file.bytes;
      sums.lines += counts?.read ?? 0;
      sums.tornLines += counts?.torn ?? 0;
      sums.unknownLines += counts?.unknown ?? 0;
      yield* onFile(sums.bytes / Math.max(1, allBytes));
    }
    return { ...sums, packedFiles: recent.length - plain.length };
  });
