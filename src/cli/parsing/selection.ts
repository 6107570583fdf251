import { existsSync, realpathSync } from "node:fs";
import { basename, resolve } from "node:path";
import { momentOf } from "../../core/domain/calendar.ts";
import { isWithin } from "../../core/domain/paths.ts";
import type { Selection } from "../../core/domain/selection.ts";
import type { FlagValues } from "./command.ts";
import { parsed } from "./flag.ts";

export const selectionFlags = {
  since: parsed(
    "WHEN",
    "Count from then on: 12h, 7d, 2w, today, yesterday or a day such as 2026-12-01.",
    "a span such as 12h, 7d or 2w, today, yesterday, or a day such as 2026-12-01",
    (value) => momentOf(value, Date.now()),
  ),
  project: parsed(
    "FOLDER",
    "Count the projects in or below this folder. A bare name matches a project's folder anywhere.",
    "a folder or a folder's name",
    (value) => value || undefined,
  ),
};

type Given = FlagValues<typeof selectionFlags>;

/** A project that has since been deleted can still be asked for. */
const matcherOf = (given: string): Selection["hasProject"] => {
  const folders = [resolve(given), ...(existsSync(given) ? [realpathSync(given)] : [])];
  return (project) => basename(project) === given || folders.some((folder) => isWithin(folder, project));
};

export const selectionOf = ({ since, project }: Given): Selection => ({
  sinceMs: since ?? 0,
  hasProject: project === undefined ? () => true : matcherOf(project),
});

/** The selection as a `--json` report repeats it. */
export const selectionFieldsOf = ({ since, project }: Given): { since: string | null; project: string | null } => ({
  since: since === undefined ? null : new Date(since).toISOString(),
  project: project ?? null,
});
