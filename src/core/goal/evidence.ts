import * as Effect from "effect/Effect";
import { Permission } from "../../ports/permission.ts";
import { Screen } from "../../ports/screen.ts";
import type { Shell } from "../../ports/shell.ts";
import { clip } from "../domain/clip.ts";
import type { ToolCall } from "../domain/message.ts";
import { redact } from "../readers/secrets/redact.ts";
import { headOf, operandOf, printed } from "./project-files.ts";
import type { Baseline, Failure } from "./state.ts";
import { listAll, listDirty, repoOf, reposOf } from "./tree.ts";

/** What the judge sees of the work. Each part is bounded, so its request does not grow with the thread. */
export interface Evidence {
  readonly passed: string;
  readonly files: string;
  readonly changes: string;
  readonly toolCalls: string;
  readonly answer: string;
}

const BUDGET = { files: 4000, changes: 4000, names: 800, toolCalls: 1800, answer: 1200 };
const MAX_NAMED = 4;
const MAX_CHANGED = 8;
const MAX_CALLS = 6;
/** For the named files together, and for the changes together: a hook has ten seconds, and all of it is redacted. */
const READ_BYTES = 500_000;

/** `-D`: a file that the sandbox hides looks deleted, and git would print it from its own store. */
const DIFF = [
  "git",
  "--literal-pathspecs",
  "diff",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "-D",
  "-U1",
] as const;

/** Redacted first, as all that is cut here: half of a secret may no longer look like one. */
const clipped = (text: string, maxChars: number): string => clip(redact(text), maxChars);

/** A long text keeps the lines that hold the claim's own terms, then its ends. */
const excerptOf = (whole: string, terms: ReadonlyArray<string>, maxChars: number): string => {
  if (whole.includes("\0")) return "(binary)";
  const text = redact(whole);
  if (text.length <= maxChars) return text;
  const lines = text.split("\n");
  const rarestFirst = terms
    .map((term) => lines.filter((line) => line.toLowerCase().includes(term)))
    .sort((a, b) => a.length - b.length);
  const matches = [...new Set(rarestFirst.flat())]
    .map((line) => clip(line, 300))
    .join("\n")
    .slice(0, maxChars / 2);
  return `${clip(text, maxChars - matches.length)}\n[lines that hold words of the goal:]\n${matches.toWellFormed()}`;
};

const termsOf = (claim: string): ReadonlyArray<string> =>
  [...new Set(claim.match(/[\p{L}\p{N}_./-]{4,200}/gu)?.map((term) => term.replace(/\.$|^\.\//g, "")))].slice(0, 60);

/** The project's files that a claim names: by path, by name, or as "the README". */
const namedFilesOf = (
  baseline: Baseline,
  terms: ReadonlyArray<string>,
): Effect.Effect<ReadonlyArray<string>, never, Shell> =>
  Effect.map(
    Effect.orElseSucceed(listAll(baseline.folder, reposOf(baseline)), () => []),
    (paths) => {
      const wanted = new Set(terms.map((term) => term.toLowerCase()));
      const isNamed = (path: string): boolean =>
        [path, path.replace(/^.*\/(?=.*\.)/, ""), /^([A-Z]+)(?:\.\w+)?$/.exec(path)?.[1] ?? ""].some((name) =>
          wanted.has(name.toLowerCase()),
        );
      // Where there is no list, a term that looks like a path in the project is tried as one.
      return paths.length > 0 ? paths.filter(isNamed) : terms.filter((term) => /^\w[\w/-]*\.\w+$/.test(term));
    },
  );

const callLineOf = ({ tool, input, result = "", isError }: ToolCall): string =>
  `${tool} ${clipped(JSON.stringify(input), 120)}${isError ? " failed" : ""}\n${clipped(result, BUDGET.toolCalls / MAX_CALLS - 120)}`;

export interface EvidenceRequest {
  readonly claim: string;
  readonly baseline: Baseline;
  /** The files that the agent changed since the goal was set. */
  readonly changed: ReadonlyArray<string>;
  readonly passed: ReadonlyArray<Pick<Failure, "command" | "output">>;
  readonly answer: string;
  readonly toolCalls: ReadonlyArray<ToolCall>;
}

/** A file's text goes to the judge only where the user's Read rules allow it, and as their hooks let it through. */
export const evidenceOf = ({
  claim,
  baseline,
  changed: worked,
  passed,
  answer,
  toolCalls,
}: EvidenceRequest): Effect.Effect<Evidence, never, Shell | Permission | Screen> =>
  Effect.gen(function* () {
    const { folder } = baseline;
    const repos = reposOf(baseline);
    const permission = yield* Permission;
    const screen = yield* Screen;
    const terms = termsOf(claim);
    const needles = terms.map((term) => term.toLowerCase());
    const shown = (
      paths: ReadonlyArray<string>,
      maxChars: number,
      read: (path: string) => Effect.Effect<string, never, Shell>,
    ) =>
      Effect.forEach(paths, (path) =>
        permission.verdict({ kind: "read", path: `${folder}/${path}` }).pipe(
          Effect.filterOrFail(({ decision }) => decision === "allow"),
          Effect.zipRight(read(path)),
          Effect.flatMap((text) => screen.passFile(text, `${folder}/${path}`)),
          Effect.flatMap(Effect.fromNullable),
          Effect.orElseSucceed(() => "(the user's rules or hooks keep this file from being read)"),
          Effect.map((text) => text.slice(0, READ_BYTES / paths.length)),
          Effect.map((text) => `=== ${path}\n${excerptOf(text, needles, Math.floor(maxChars / paths.length))}`),
        ),
      );
    // A link is not followed: the rules were asked about its own name, and may withhold its target.
    const whole = (path: string) =>
      Effect.flatMap(printed(folder, "readlink", operandOf(path)), (target) =>
        target === "" ? headOf(folder, path, READ_BYTES) : Effect.succeed(`(a link to ${target.trim()})`),
      );

    const named = (yield* namedFilesOf(baseline, terms)).slice(0, MAX_NAMED);
    // The agent's own changes come first, then what was already uncommitted.
    const dirty = yield* Effect.orElseSucceed(listDirty(folder, repos), () => []);
    const changed = [...new Set([...worked, ...dirty.filter((path) => repoOf(repos, path) !== undefined)])].filter(
      (path) => !/^(?:\.\.)?\//.test(path),
    );
    const diffs = yield* shown(changed.slice(0, MAX_CHANGED), BUDGET.changes, (path) =>
      Effect.gen(function* () {
        const repo = repoOf(repos, path) ?? "";
        const commit = repos[repo];
        const diff = commit && (yield* printed(`${folder}/${repo}`, ...DIFF, commit, "--", path.slice(repo.length)));
        return diff || (yield* whole(path));
      }),
    );
    const summary = `${changed.length} files differ from the commit at which the goal was set: ${changed.join(", ")}`;
    return {
      passed: passed.map(({ command, output }) => `$ ${command}\n${output}`).join("\n"),
      files: (yield* shown(named, BUDGET.files, whole)).join("\n"),
      changes:
        !baseline.unseen || changed.length > 0
          ? [clipped(summary, BUDGET.names), ...diffs].join("\n")
          : `Unknown: ${baseline.unseen}.`,
      toolCalls: toolCalls.slice(-MAX_CALLS).map(callLineOf).join("\n"),
      answer: clipped(answer, BUDGET.answer),
    };
  });
