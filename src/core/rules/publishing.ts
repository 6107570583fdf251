import { commandsOf } from "../readers/shell/commands.ts";
import type { Words } from "../readers/shell/syntax.ts";
import { programOf } from "../readers/shell/words.ts";

const REGISTRY = ["publish", "unpublish", "deprecate", "dist-tag add", "dist-tag rm", "npm publish"];
const IMAGES = ["push", "image push", "compose push", "manifest push"];
const RELEASES = ["release create", "release upload", "release edit", "release delete"];

/** For each program, the subcommands that put work where other people get it. */
const PUBLISHERS: ReadonlyMap<string, ReadonlyArray<string>> = new Map(
  Object.entries({
    git: ["push", "subtree push", "lfs push", "send-email", "svn dcommit"],
    jj: ["git push"],
    hg: ["push"],
    gh: [...RELEASES, "release delete-asset", "pr create", "pr new", "pr merge", "repo create", "gist create"],
    glab: [...RELEASES, "mr create", "mr merge"],
    npm: REGISTRY,
    pnpm: REGISTRY,
    yarn: REGISTRY,
    bun: ["publish"],
    deno: ["publish"],
    jsr: ["publish"],
    lerna: ["publish"],
    changeset: ["publish"],
    vsce: ["publish"],
    cargo: ["publish", "yank"],
    twine: ["upload"],
    uv: ["publish"],
    poetry: ["publish"],
    hatch: ["publish"],
    flit: ["publish"],
    pdm: ["publish"],
    maturin: ["publish", "upload"],
    gem: ["push", "yank"],
    dotnet: ["nuget push"],
    helm: ["push"],
    docker: IMAGES,
    podman: IMAGES,
    "docker-compose": ["push"],
  }),
);

/** Build tools take a list of goals, as in `mvn clean verify deploy` and `gradle :lib:publish`. */
const goalOf = (program: string, args: Words): string | undefined => {
  if (/^mvnw?$/.test(program))
    return args.find((it) => /(?:^|:)deploy(?:-file)?$|^release:p(?:erform|repare)$/.test(it));
  if (!/^gradlew?$/.test(program)) return undefined;
  return args.map((it) => it.slice(it.lastIndexOf(":") + 1)).find((it) => /^publish(?!.*MavenLocal)/.test(it));
};

/** Release tools publish with no subcommand. goreleaser has others that do not, and a snapshot stays here. */
const isRelease = (program: string, args: Words): boolean =>
  program === "goreleaser"
    ? /^(?:release$|-|$)/.test(args[0] ?? "") && !args.includes("--snapshot")
    : /^(?:semantic-release|release-it)$/.test(program);

const FLAG = /^(?:[-+]|workspace$)/;
/** No list of flags is whole, so the word after any may be its value, as in `npm --otp 123456 publish`. */
const MAY_TAKE_VALUE = /^(?:-(?!-no-)[^=]+|workspace)$/;

/** Whether the arguments start with the words of `verb`, flags and their values aside. */
const hasVerb = (args: Words, verb: string): boolean => {
  const wanted = verb.split(" ");
  for (const [at, word] of args.entries()) {
    if (word === wanted[0]) wanted.shift();
    else if (!FLAG.test(word) && !MAY_TAKE_VALUE.test(args[at - 1] ?? "")) break;
  }
  return wanted.length === 0;
};

const publishingOf = ([first = "", ...args]: Words): string | undefined => {
  const program = programOf(first);
  if (args.some((arg) => arg === "--dry-run" || arg === "--help") || args[0] === "--version") return undefined;
  if (/^(?:docker|podman)$/.test(program) && args.includes("--push")) return `${program} --push`;
  if (isRelease(program, args)) return program;
  const verb = goalOf(program, args) ?? PUBLISHERS.get(program)?.find((it) => hasVerb(args, it));
  return verb && `${program} ${verb}`;
};

/** The first publishing command in a shell line, such as `git push`. */
export const publisherIn = (line: string): string | undefined => commandsOf(line).map(publishingOf).find(Boolean);

/**
 * Puts a line that publishes to a person, and never lifts a denial. The host's own ask is replaced too, since in auto
 * mode a classifier would answer that one.
 */
export const tightened = <V extends { readonly decision: string }>(
  verdict: V,
  line: string,
): V | { readonly decision: "ask"; readonly reason: string } => {
  const publisher = verdict.decision === "deny" ? undefined : publisherIn(line);
  return publisher === undefined
    ? verdict
    : { decision: "ask", reason: `${publisher} publishes, so trimtab asks first` };
};
