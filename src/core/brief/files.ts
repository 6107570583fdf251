import { hasCue, sentencesOf } from "../readers/request/excerpt.ts";
import { FUNCTION_WORDS, isOrderVerb, wordSet } from "../readers/request/words.ts";

/** More guesses than this cost the agent more reading than they save it. */
const LIKELY_FILES = 5;

/** Half of any project is named with these. */
const COMMON = wordSet("src lib app index main test spec file code bug new error issue function line type util doc");
const GENERATED =
  /(?:^|\/)(?:node_modules|vendor|dist|build)\/|[.-]lock(?:\.\w+)?$|\.(?:png|jpe?g|gif|svg|ico|woff2?|map|snap)$/;
/** Where a limit starts that names its own subject: "…, don't touch vendor/", but not "…, don't edit it". */
const LIMIT = /\b(?:do ?n['’]?o?t|never|without|except|avoid|no)\b(?!.*\b(?:it|them|that|those)\b)/i;

/** `getUserById`, `get_user` and "users" all give `user`. */
const termsOf = (text: string): ReadonlyArray<string> =>
  text
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .split(/[^\p{L}\d]+/u)
    .filter((word) => word.length > 2 && !FUNCTION_WORDS.has(word))
    .map((word) => word.replace(/(?<=..[^s])s$/, ""));

/** A request in two parts: what it asks for, and all that may set a limit. No file is suggested from the second. */
function partsOf(typed: string): { readonly asked: string; readonly limits: string } {
  const parts = { asked: "", limits: "" };
  let isListed = false;
  for (const sentence of sentencesOf(typed)) {
    const at = sentence.search(LIMIT);
    const isLimit: boolean = isListed || hasCue(at < 0 ? sentence : sentence.slice(0, at));
    const from: number = isLimit ? 0 : at < 0 ? sentence.length : at;
    parts.asked += `${sentence.slice(0, from)}\n`;
    parts.limits += `${sentence.slice(from)}\n`;
    // The lines under "Do not touch:" belong to it, up to an empty one.
    isListed = (isListed || (from < sentence.length && /:\s*$/.test(sentence))) && !/\n\s*\n/.test(sentence);
  }
  return parts;
}

/** `src/auth.py` in "at (./src/auth.py:88)." */
const pathsIn = (text: string): ReadonlyArray<string> =>
  (text.match(/[\w./-]+/g) ?? [])
    .map((token) => token.replace(/^\.\/|\.$/g, ""))
    .filter((token) => /[./]|[A-Z]/.test(token));

/** The paths of a request that are in the project, less those that it may name only to forbid. */
export function scopeOf(typed: string, files: ReadonlyArray<string>): ReadonlyArray<string> {
  const { asked, limits } = partsOf(typed);
  const listing = `\n${files.join("\n")}\n`;
  const exists = (path: string): boolean =>
    listing.includes(`\n${path}\n`) || listing.includes(`\n${path.replace(/\/$/, "")}/`);
  return [...new Set(pathsIn(asked))].filter((path) => !limits.includes(path) && exists(path)).slice(0, LIKELY_FILES);
}

/**
 * The project's files whose names share rare words with the request, best first. A word counts for less the more files
 * have it, and for half in a folder's name. Words of a limit rule a file out.
 */
export function likelyFilesOf(typed: string, files: ReadonlyArray<string>): ReadonlyArray<string> {
  const { asked, limits } = partsOf(typed);
  const wanted = new Set(termsOf(asked).filter((term) => !COMMON.has(term) && !isOrderVerb(term)));
  const forbidden = new Set(termsOf(limits).filter((term) => !wanted.has(term) && term !== "src"));
  const forbiddenPaths = pathsIn(limits).filter((path) => /\w[./]/.test(path));

  const holders = new Map<string, number>();
  const matches = files.flatMap((file) => {
    const terms = termsOf(file.replace(/\.\w+$/, ""));
    const shared = [...new Set(terms.filter((term) => wanted.has(term)))];
    if (shared.length === 0 || GENERATED.test(file) || terms.some((term) => forbidden.has(term))) return [];
    if (forbiddenPaths.some((path) => file.includes(path))) return [];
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
