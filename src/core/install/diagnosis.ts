import type { HookLog } from "./hook-log.ts";

export interface Finding {
  readonly check: string;
  /** A note is worth knowing, and fails nothing. */
  readonly status: "ok" | "note" | "failed";
  readonly detail: string;
}

export const findingOf = (check: string, status: Finding["status"], detail: string): Finding => ({
  check,
  status,
  detail,
});

/** The host's ids, by kind: tools, sections and so on. */
export type Ids = Readonly<Record<string, ReadonlyArray<string>>>;

/** What the scripted runs of real Claude Code showed. */
export interface Trial {
  readonly stockChars: number;
  readonly leanChars: number;
  readonly ids: Ids;
  readonly hooks: HookLog;
  /** The last line that the goal's run printed. */
  readonly verdict: string;
}

/** The most that a lean start may be of the stock one. */
const LEAN_RATIO = 0.42;
/** Only a terminal draws, and the trial has none. */
const TERMINAL_EVENTS = ["ui.render"];

const hooksFindingOf = ({ fired, silent, skipped }: HookLog): Finding => {
  const faults = [
    ...silent.filter((event) => !TERMINAL_EVENTS.includes(event)).map((it) => `${it} never fired`),
    ...skipped,
  ];
  return faults.length > 0
    ? findingOf("hooks", "failed", faults.join("; "))
    : findingOf(
        "hooks",
        "ok",
        `${fired.length} fired${silent.length > 0 ? `; ${silent.join(", ")} needs a terminal` : ""}`,
      );
};

const lackingIn = (ids: Ids, others: Ids): string =>
  Object.entries(ids)
    .map(([kind, names]) => [kind, names.filter((name) => !others[kind]?.includes(name)).join(", ")])
    .flatMap(([kind, names]) => (names ? [`${kind} ${names}`] : []))
    .join("; ");

/** Hosts change weekly. An id that is new passes through uncut, and one that has gone is a cut lost: neither is a fault. */
const idFindingsOf = (seen: Ids, known: Ids, expected: Ids): ReadonlyArray<Finding> => {
  const [unknown, gone] = [lackingIn(seen, known), lackingIn(expected, seen)];
  if (!unknown && !gone) return [findingOf("host ids", "ok", "all known")];
  return [
    ...(unknown ? [findingOf("host ids", "note", `new, and passed on unchanged: ${unknown}`)] : []),
    ...(gone ? [findingOf("host ids", "note", `gone: ${gone}`)] : []),
  ];
};

export const trialFindingsOf = (trial: Trial, known: Ids, expected: Ids): ReadonlyArray<Finding> => {
  const { stockChars, leanChars, hooks, verdict, ids } = trial;
  if (hooks.fired.length === 0) return [findingOf("plugin", "failed", "this Claude Code did not load it")];
  const ratio = leanChars / stockChars;
  return [
    findingOf("plugin", "ok", "loads"),
    hooksFindingOf(hooks),
    findingOf(
      "goal",
      verdict.startsWith("trimtab: goal met") ? "ok" : "failed",
      verdict.replace("trimtab: ", "") || "the scripted goal gave no verdict",
    ),
    findingOf(
      "lean start",
      ratio <= LEAN_RATIO ? "ok" : "failed",
      `${ratio.toFixed(2)} of stock (${leanChars} of ${stockChars} characters)`,
    ),
    ...idFindingsOf(ids, known, expected),
  ];
};
