import * as Either from "effect/Either";
import * as v from "valibot";
import { Texts } from "../domain/decode.ts";
import { type Skeleton, SPAN } from "./spans.ts";

/** What a goal asks of the project's files, beside its checks. */
export const Rules = v.object({
  /** Globs of the files that must stay as they are. */
  protect: v.optional(Texts),
  /** The goal is not met while no file has changed. */
  requireChange: v.optional(v.boolean()),
  /** Tests may be deleted or skipped, files emptied and the checks' scripts changed. */
  allowCheckEdits: v.optional(v.boolean()),
});
export type Rules = v.InferOutput<typeof Rules>;

/** Near misses match too, so that they are refused. A lone span is matched to keep count of the spans. */
const OPTION =
  /(?<![^\s([,;])(?:--|[–—]-?)(?:protect(?:[= ] *(?!--)("[^"]*"|'[^']*'|“[^”]*”|\S+))?(?![\w-])|((?:protect|require[-_]?change|allow[-_]?check)[\w-]*))|\uE000/gi;

const SWITCHES: Readonly<Record<string, keyof Rules>> = {
  "require-change": "requireChange",
  "allow-check-edits": "allowCheckEdits",
};

/** Takes the rules' options out of a condition, and adds them to those given apart from it. */
export const rulesOf = (
  { text, spans }: Skeleton,
  given: Rules,
): Either.Either<{ rules: Rules; rest: Skeleton }, string> => {
  const protect = [...(given.protect ?? [])];
  const switches = Object.values(SWITCHES).filter((key) => given[key]);
  const unread = [...spans];
  const kept: Array<Skeleton["spans"][number]> = [];
  let fault: string | undefined;
  const rest = text.replace(OPTION, (found, value: string | undefined, name: string | undefined) => {
    if (found === SPAN) {
      kept.push(...unread.splice(0, 1));
      return found;
    }
    const key = SWITCHES[name?.toLowerCase() ?? ""];
    if (key) switches.push(key);
    else if (name)
      fault = `--${name} is not an option; a goal takes --protect, --${Object.keys(SWITCHES).join(", --")}`;
    else {
      const glob = (value ?? "").replace(/(?<=[^./])[.,;]$/, "").replace(/^["'“](.*)["'”]$/, "$1");
      protect.push(glob.replaceAll(SPAN, () => unread.shift()?.code ?? ""));
    }
    return "";
  });
  // Paths are compared from the project's root, so these would protect nothing.
  const bad = protect.find((glob) => /^(?:\s*$|[!~]|\.\.(?:\/|$))/.test(glob));
  if (bad !== undefined)
    fault = `--protect takes a path or a glob in the project${bad && `, not ${JSON.stringify(bad)}`}`;
  const rules = { ...(protect.length > 0 && { protect }), ...Object.fromEntries(switches.map((key) => [key, true])) };
  return fault ? Either.left(fault) : Either.right({ rules, rest: { text: rest, spans: kept } });
};
