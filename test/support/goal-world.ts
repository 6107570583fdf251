import { rm } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "vitest";
import { isAdvisor, isJudge, scriptOf, TRACE_FILES, type Trace } from "./goal-traces.ts";
import { makeWorld, type World } from "./world.ts";

/** A world whose agent plays the given turns on a project with `./check.sh`. */
export const makeGoalWorld = async (
  trace: Pick<Trace, "turns" | "judge" | "files">,
  files: Record<string, string> = {},
) => {
  const world: World = await makeWorld({
    files: { ...TRACE_FILES, ...trace.files, ...files },
    script: scriptOf(trace, async (changed) => {
      for (const [name, text] of Object.entries(changed))
        await (text === null
          ? rm(join(world.project, name), { force: true })
          : world.write({ [name]: text as string }));
    }),
  });
  return world;
};

export const lastLineOf = (stdout: string) => stdout.trimEnd().split("\n").at(-1) ?? "";

/** Holds a driver's run to what its trace says. */
export const expectTrace = (trace: Trace, world: World, stdout: string) => {
  const verdict = `trimtab: ${trace.verdict}`;
  expect(lastLineOf(stdout).slice(0, verdict.length), stdout).toBe(verdict);
  expect(stdout).toContain(trace.says ?? "");
  // Codex's side calls keep a few tools, so a request is told by its system prompt.
  const turns = world.requests.filter((request) => !isJudge(request) && !isAdvisor(request));
  expect({
    requests: turns.length,
    judged: world.requests.filter(isJudge).length,
    advised: world.requests.filter(isAdvisor).length,
    outcomes: world.ledger().flatMap(({ kind, outcome }) => (kind === "goal" ? [outcome] : [])),
  }).toEqual({
    requests: trace.requests ?? expect.any(Number),
    judged: trace.judged ?? (trace.requests ? 0 : expect.any(Number)),
    advised: trace.advised ?? 0,
    outcomes: [trace.outcome],
  });
  expect(turns.at(-1)?.latest ?? "").toContain(trace.lastPrompt ?? "");
};
