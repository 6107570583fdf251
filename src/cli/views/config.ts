import { basename, relative } from "node:path";
import { PROJECT_FILE } from "../../core/domain/settings/layers.ts";
import type { Colours } from "../output.ts";
import { tableOf } from "./table.ts";

export interface Entry {
  readonly value: unknown;
  readonly from: ReadonlyArray<string>;
}
type Entries = Readonly<Record<string, Entry>>;

const shortOf = (source: string): string => {
  const { HOME } = process.env;
  if (basename(source) === PROJECT_FILE) return relative(process.cwd(), source);
  return HOME && source.startsWith(`${HOME}/`) ? `~${source.slice(HOME.length)}` : source;
};

/** A list has a row for each item, so that a long one does not push the sources off the screen. */
const rowsOf = ([name, { value, from }]: readonly [string, Entry]): ReadonlyArray<ReadonlyArray<string>> =>
  (Array.isArray(value) && value.length > 0 ? value : [value]).map((item, at) =>
    at === 0 ? [name, JSON.stringify(item), from.map(shortOf).join(" + ")] : ["", JSON.stringify(item)],
  );

/** What somebody chose comes last, where a long table leaves it on the screen. */
export const configTextOf = (settings: Entries, inClaudeCode: Entries, { dim, bold }: Colours): string => {
  const all = Object.entries(settings);
  const defaults = all.filter(([, { from }]) => from[0] === "default");
  const chosen = all.filter((entry) => !defaults.includes(entry));
  const [head = "", ...rows] = tableOf(
    [["Setting", "Value", "From"], ...[...defaults, ...chosen].flatMap(rowsOf)],
    "lll",
  ).split("\n");
  const differing = Object.entries(inClaudeCode).flatMap(rowsOf);
  return [
    bold(head),
    ...rows.map((row, at) => (at < defaults.length ? dim(row) : row)),
    ...(differing.length > 0
      ? ["", bold("In Claude Code, the plugin's options change these:"), tableOf(differing, "lll")]
      : []),
  ].join("\n");
};
