import { isKeptByGuard, OFF_UNDER_GUARD } from "../domain/organisation-guard.ts";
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
  /** Managed settings seat the organisation's guard, which keeps some events from the plugin. */
  readonly isGuarded: boolean;
}

/** A lean start is about 0.4 of stock, and moves with the host's version and the machine's paths. */
const USUAL_RATIO = 0.5;
/** Only a terminal draws, and the trial has none. */
const TERMINAL_EVENTS = ["ui.render"];

export const GUARD_FINDING = findingOf(
  "organisation",
  "note",
  `managed settings turn off ${OFF_UNDER_GUARD.join("; ")}`,
);

/** A start that has grown is a cut lost, and no fault. One that saves nothing is. */
const leanFindingOf = ({ leanChars, stockChars, isGuarded }: Trial): Finding => {
  const ratio = leanChars / stockChars;
  const status = ratio <= USUAL_RATIO ? "ok" : ratio < 1 || isGuarded ? "note" : "failed";
  return findingOf("lean start", status, `${ratio.toFixed(2)} of stock (${leanChars} of ${stockChars} characters)`);
};

const hooksFindingOf = ({ hooks: { fired, skipped, ...log }, isGuarded }: Trial): Finding => {
  const silent = log.silent.filter((event) => !(isGuarded && isKeptByGuard(event)));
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
  const { hooks, verdict, ids, isGuarded } = trial;
  if (hooks.fired.length === 0) return [findingOf("plugin", "failed", "this Claude Code did not load it")];
  return [
    findingOf("plugin", "ok", "loads"),
    hooksFindingOf(trial),
    findingOf(
      "goal",
      verdict.startsWith("trimtab: goal met") ? "ok" : "failed",
      verdict.replace("trimtab: ", "") || "the scripted goal gave no verdict",
    ),
    leanFindingOf(trial),
    // The guard hides most ids.
    ...(isGuarded ? [] : idFindingsOf(ids, known, expected)),
  ];
};
