const MANIFESTS = ".claude-plugin/";

/**
 * A listing of relative paths, less what Claude Code writes into a plugin's folder when a terminal loads it: the
 * declarations of its API, and a tsconfig.json.
 */
export const withoutHostFiles = (names: ReadonlyArray<string>): ReadonlyArray<string> => {
  const plugins = [...new Set(names.flatMap((name) => (name.includes(MANIFESTS) ? name.split(MANIFESTS, 1) : [])))];
  return names.filter(
    (name) => !plugins.some((root) => name === `${root}tsconfig.json` || name.startsWith(`${root}${MANIFESTS}types/`)),
  );
};
