import type { Pin } from "../readers/request/pins.ts";
import { FUNCTION_WORDS, isOrderVerb, wordSet } from "../readers/request/words.ts";

/** More guesses than this cost the agent more reading than they save it. */
const LIKELY_FILES = 5;

/** Half of any project is named with these. */
const COMMON = wordSet("src lib app index main test spec file code bug new error issue function line type util doc");
const GENERATED =
  /(?:^|\/)(?:node_modules|vendor|dist|build)\/|[.-]lock(?:\.\w+)?$|\.(?:png|jpe?g|gif|svg|ico|woff2?|map|snap)$/;
const FORBIDS = /n['’]?t\b|\b(?:not?|never|without|except|excluding|avoid|leave|off|out of|away)\b/i;

/** `getUserById`, `get_user` and "users" all give `user`. */
const termsOf = (text: string): ReadonlyArray<string> =>
  text
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^\p{L}\d]+/u)
    .filter((word) => word.length > 2 && !FUNCTION_WORDS.has(word))
    .map((word) => word.replace(/(?<=..[^s])s$/, ""));

const prohibitionsOf = (pins: ReadonlyArray<Pin>): ReadonlyArray<string> =>
  pins.filter((pin) => pin.kind === "rule" && FORBIDS.test(pin.text)).map((pin) => pin.text);

const placeOf = (path: string): string => path.replace(/^@?(?:\.\/)?|[:#].*$/g, "");

/** The paths of a request that are in the project, less those that it names only to forbid. */
export function scopeOf(pins: ReadonlyArray<Pin>, files: ReadonlyArray<string>): ReadonlyArray<string> {
  const forbidden = prohibitionsOf(pins).join("\n");
  const listing = `\n${files.join("\n")}\n`;
  const exists = (place: string): boolean =>
    listing.includes(`\n${place}\n`) || listing.includes(`\n${place.replace(/\/$/, "")}/`);
  const scope = new Set<string>();
  for (const { kind, text } of pins) {
    if (scope.size === LIKELY_FILES) break;
    if ((kind === "path" || kind === "test") && !forbidden.includes(text) && exists(placeOf(text)))
      scope.add(placeOf(text));
  }
  return [...scope];
}

/**
 * The project's files whose names share rare words with the request, best first. A word counts for less the more files
 * have it, and for half in a folder's name. Words of a prohibition rule a file out.
 */
export function likelyFilesOf(
  typed: string,
  pins: ReadonlyArray<Pin>,
  files: ReadonlyArray<string>,
): ReadonlyArray<string> {
  const isTelling = (term: string): boolean => !COMMON.has(term) && !isOrderVerb(term);
  const prohibitions = prohibitionsOf(pins);
  const wanted = new Set(
    termsOf(prohibitions.reduce((rest, rule) => rest.replace(rule, " "), typed)).filter(isTelling),
  );
  const forbidden = new Set(prohibitions.flatMap(termsOf).filter((term) => !wanted.has(term) && term !== "src"));
  const forbiddenPaths = pins.filter(
    (pin) => pin.kind === "path" && prohibitions.some((rule) => rule.includes(pin.text)),
  );

  const holders = new Map<string, number>();
  const matches = files.flatMap((file) => {
    const terms = termsOf(file.replace(/\.\w+$/, ""));
    const shared = [...new Set(terms.filter((term) => wanted.has(term)))];
    if (shared.length === 0 || GENERATED.test(file) || terms.some((term) => forbidden.has(term))) return [];
    if (forbiddenPaths.some((pin) => file.includes(placeOf(pin.text)))) return [];
    for (const term of shared) holders.set(term, (holders.get(term) ?? 0) + 1);
    return [{ file, shared, name: termsOf(file.slice(file.lastIndexOf("/") + 1)) }];
  });
  const scored = matches
    .map(({ file, shared, name }) => ({
      file,
      score: shared.reduce((sum, term) => sum + (name.includes(term) ? 1 : 0.5) / Math.sqrt(holders.get(term) ?? 1), 0),
    }))
    .sort((a, b) => b.score - a.score || a.file.length - b.file.length);
  // A word that a dozen files have in their names scores under 0.3, and points at none of them.
  const least = Math.max(0.3, (scored[0]?.score ?? 0) / 2);
  return scored
    .filter(({ score }) => score >= least)
    .slice(0, LIKELY_FILES)
    .map(({ file }) => file);
}
