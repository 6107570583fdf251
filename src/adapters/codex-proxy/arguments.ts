import { parseArgs } from "node:util";

const valued = (short?: string) => ({ type: "string" as const, multiple: true, ...(short && { short }) });

/** Codex's flags that take a value. Without them a value would pass for the subcommand. */
const OPTIONS = {
  config: valued("c"),
  profile: valued("p"),
  model: valued("m"),
  image: valued("i"),
  sandbox: valued("s"),
  cd: valued("C"),
  "ask-for-approval": valued("a"),
  "output-last-message": valued("o"),
  ...Object.fromEntries(
    "enable disable remote remote-auth-token-env env local-provider add-dir thread-source output-schema color"
      .split(" ")
      .map((name) => [name, valued()]),
  ),
};

/** Any other first word is `exec`, `review`, `resume`, `fork` or a prompt. */
const WITHOUT_MODEL = new Set(
  `agents login logout mcp plugin app-server remote-control completion update doctor sandbox debug queue archive delete
  migrate-rollouts migrate-nfs-db unarchive exec-server features help cloud apply app`.split(/\s+/),
);

/** What a `codex` command line says about where its requests go. */
export interface CodexArguments {
  /** False where Codex asks no model, as for `login` and `--help`. */
  readonly isSession: boolean;
  /** A flag that puts the session out of a local proxy's reach. */
  readonly elsewhere: string | undefined;
  readonly profile: string | undefined;
  /** The folder that `--cd` names. */
  readonly folder: string | undefined;
  readonly ignoresUserConfig: boolean;
  /** Codex is to save nothing of the session. */
  readonly isEphemeral: boolean;
  /** Each `-c KEY=VALUE`, in order. */
  readonly overrides: ReadonlyArray<string>;
  /** The command line with more overrides, which win over the user's. */
  readonly withOverrides: (added: ReadonlyArray<string>) => ReadonlyArray<string>;
}

export const codexArgumentsOf = (args: ReadonlyArray<string>): CodexArguments => {
  const { tokens } = parseArgs({ args: [...args], options: OPTIONS, strict: false, tokens: true });
  const flags = tokens.filter((token) => token.kind === "option");
  const named = (name: string) => flags.filter((flag) => flag.name === name);
  // `-c=KEY=VALUE` is one of the ways to write it.
  const valuesOf = (name: string) => named(name).map(({ value = "" }) => value.replace(/^=/, ""));
  const first = tokens.find(({ kind }) => kind !== "option");
  const isUtility = first?.kind === "positional" && WITHOUT_MODEL.has(first.value);
  const last = named("config").at(-1);
  // Beside the user's last one: a later one wins, and some versions keep only those of the innermost subcommand.
  const at = last === undefined ? 0 : last.index + (last.inlineValue ? 1 : 2);
  return {
    isSession: !isUtility && !flags.some(({ name }) => ["help", "h", "version", "V"].includes(name)),
    elsewhere: flags.find(({ name }) => ["oss", "cloud", "remote"].includes(name))?.rawName,
    profile: valuesOf("profile").at(-1),
    folder: valuesOf("cd").at(-1),
    ignoresUserConfig: named("ignore-user-config").length > 0,
    isEphemeral: named("ephemeral").length > 0,
    overrides: valuesOf("config"),
    withOverrides: (added) => args.toSpliced(at, 0, ...added.flatMap((override) => ["-c", override])),
  };
};
