import * as Either from "effect/Either";
import * as Predicate from "effect/Predicate";

/** One file of an administrator's settings, or why it cannot be read. */
export interface ManagedFile {
  readonly path: string;
  readonly settings: Either.Either<Readonly<Record<string, unknown>>, string>;
}

const setOf = (...lines: ReadonlyArray<string>): ReadonlySet<string> => new Set(lines.join(" ").split(" "));

/**
 * The settings that can name no server and start no program. The hosts add others with each release, so these are
 * listed and not the rest: a setting that is missing here costs a scripted run, and never leaks one.
 */
const INERT = setOf(
  "$schema permissions sandbox autoMode model availableModels effortLevel outputStyle language attribution claudeMd",
  "companyAnnouncements minimumVersion requiredMinimumVersion requiredMaximumVersion autoUpdatesChannel disableAutoMode",
  "allowedMcpServers deniedMcpServers strictKnownMarketplaces blockedMarketplaces allowedHttpHookUrls",
  // Codex's
  "approval_policy sandbox_mode sandbox_workspace_write model_reasoning_effort rules",
  "allowed_approval_policies allowed_sandbox_modes allowed_web_search_modes",
);

/** BASH_MAX_TIMEOUT_MS, MAX_THINKING_TOKENS, ANTHROPIC_DEFAULT_OPUS_MODEL */
const INERT_VARIABLE = /_(?:MS|TIMEOUT|TOKENS|LENGTH|MODEL)$/;

const isEmpty = (value: unknown): boolean =>
  value === null || (typeof value === "object" && Object.keys(value).length === 0);

const isInertVariable = (name: string, value: unknown): boolean =>
  INERT_VARIABLE.test(name) || (name.includes("DISABLE_") && ["1", "true"].includes(String(value)));

const doubtfulIn = (settings: Readonly<Record<string, unknown>>): ReadonlyArray<string> =>
  Object.entries(settings).flatMap(([name, value]) => {
    if (name === "env" && Predicate.isRecord(value)) {
      return Object.entries(value).flatMap(([it, given]) => (isInertVariable(it, given) ? [] : [`env.${it}`]));
    }
    return INERT.has(name) || Predicate.isBoolean(value) || Predicate.isNumber(value) || isEmpty(value) ? [] : [name];
  });

/**
 * Why no scripted run may start here, if so. Managed settings win over all that trimtab sets, and it does not work
 * around them. Only names are quoted, since a value may be a key.
 */
export const wayOutOf = (files: ReadonlyArray<ManagedFile>): string | undefined => {
  const [cause] = files.flatMap(({ path, settings }) => {
    if (Either.isLeft(settings)) return [`${path} cannot be read (${settings.left})`];
    const names = doubtfulIn(settings.right);
    return names.length > 0 ? [`${path} sets ${names.join(", ")}`] : [];
  });
  return cause && `nothing was sent: managed settings could take a scripted run off this machine, as ${cause}`;
};

/** Any setting at all makes Claude Code seat the organisation's guard. */
export const seatsGuard = (files: ReadonlyArray<ManagedFile>): boolean =>
  files.some(
    ({ path, settings }) =>
      !path.endsWith("managed-mcp.json") && !(Either.isRight(settings) && isEmpty(settings.right)),
  );
