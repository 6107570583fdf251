import { commandsOf } from "../domain/shell-commands.ts";
import { programOf, type Words } from "../domain/shell-words.ts";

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
    gem: ["push", "yank"],
    dotnet: ["nuget push"],
    mvn: ["deploy"],
    mvnw: ["deploy"],
    gradle: ["publish"],
    gradlew: ["publish"],
    goreleaser: ["release"],
    helm: ["push"],
    docker: IMAGES,
    podman: IMAGES,
  }),
);

/** Flags before a subcommand whose value is a word of its own, as in `git -C repo push`. */
const TAKES_VALUE =
  /^(?:-[CcRFHf]|-w|--(?:git-dir|work-tree|namespace|repo|prefix|workspace|filter|dir|cwd|registry|context|config|userconfig|loglevel|directory|project|tag|access)|workspace)$/;

/** Build tools that take a list of goals, as in `mvn clean verify deploy` and `gradle :lib:publish`. */
const TAKES_GOALS = /^(?:mvn|gradle)w?$/;

/** The ways to read a subcommand. A flag that takes a value in one program is a switch in another: `pnpm -w publish`. */
const subcommandsOf = (program: string, args: Words): ReadonlyArray<string> => {
  if (TAKES_GOALS.test(program)) return args.map((goal) => goal.slice(goal.lastIndexOf(":") + 1));
  const withoutValues = args.filter((_, at) => !TAKES_VALUE.test(args[at - 1] ?? ""));
  return [withoutValues, args].map((words) => words.filter((word) => !/^(?:[-+]|workspace$)/.test(word)).join(" "));
};

const publishingOf = ([first = "", ...args]: Words): string | undefined => {
  const program = programOf(first);
  if (args.some((arg) => arg === "--dry-run" || arg === "--help")) return undefined;
  if (/^(?:docker|podman)$/.test(program) && args.includes("--push")) return `${program} --push`;
  const subcommands = subcommandsOf(program, args);
  const verb = PUBLISHERS.get(program)?.find((it) => subcommands.some((words) => `${words} `.startsWith(`${it} `)));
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
