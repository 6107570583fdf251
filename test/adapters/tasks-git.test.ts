import { existsSync } from "node:fs";
import * as Effect from "effect/Effect";
import * as Fiber from "effect/Fiber";
import { describe, expect, it } from "vitest";
import { makeTaskWorld } from "../support/task-world.ts";
import { until } from "../support/terminal.ts";

const outcomesOf = (results) => results.map(({ outcome, isEarlier }) => (isEarlier ? "earlier" : outcome));
const FILES = "git diff --name-only main trimtab/todo";
/** Holds a task back until the branch has a commit. */
const LATE = 'until [ -n "$(git rev-list main..trimtab/todo)" ]; do sleep 0.1; done';

describe("a task's commit", { timeout: 120_000 }, () => {
  it("is one, with the agent's work alone, whatever the agent did to git", async () => {
    const { sh, run } = makeTaskWorld("mkdir sub .claude; echo {} > .claude/settings.local.json");
    const [result] = await run(
      [
        "cp ../.claude/settings.local.json seen; git switch -qc mine; git add -A ..; git commit -qm Own; git clone -qb main .. new; touch ../TODO.md",
      ],
      { folder: "sub", setup: "touch installed; echo two >> ../a", check: "touch coverage" },
    );
    expect(result.outcome, result.setback?.reason).toBe("met");
    expect(sh(FILES)).toBe("sub/new/a\nsub/seen");
    expect(sh("git log --format=%an main..trimtab/todo; git log -1 --format=%s mine")).toBe("Tester\nOwn");
  });

  it("is made where the agent removed its .git file, and git knows no user", async () => {
    const { sh, run } = makeTaskWorld("git config --remove-section user; git config user.useConfigOnly true");
    const [{ commit }] = await run(["rm .git; git init -q new; touch new/b"]);
    expect(sh(`git show --format=%an --name-only ${commit}; git worktree list | grep -c .`)).toBe(
      "trimtab\n\nnew/b\n1",
    );
  });

  it("has passed the user's pre-commit hook, with what that changed", async () => {
    const hook = "echo unseen-by-hooks; test ! -e secret || exit 1; echo tidy > b; git add b";
    const { sh, run } = makeTaskWorld(`echo '${hook}' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`);
    const [refused, tidied] = await run(["touch secret", "touch b"]);
    expect(refused.setback.reason).toBe("your pre-commit hook exited with code 1");
    expect(refused.setback.output).toContain("unseen-by-hooks");
    expect(sh("git log --all --format=%B")).not.toContain("unseen-by-hooks");
    expect(sh(`git show ${tidied.commit}:b; git ls-tree --name-only ${refused.branch}`)).toBe("tidy\na\nsecret");
  });

  it("is not made of work inside a submodule, which is kept", async () => {
    const add = "git -c protocol.file.allow=always submodule";
    const { run } = makeTaskWorld(`git clone -q . ../lib; ${add} add -q "$HOME/lib" lib; git commit -qm Lib`);
    const [{ setback }] = await run(["touch b lib/c"], { setup: `${add} update --init` });
    expect(existsSync(`${/still in (.*), because it changed the submodule lib/.exec(setback.reason)[1]}/lib/c`)).toBe(
      true,
    );
  });
});

describe("a list", { timeout: 120_000 }, () => {
  it("sets aside what conflicts or fails once it is joined, and does it again from the new tip", async () => {
    const { sh, run } = makeTaskWorld();
    const started = "until [ -e $HOME/2 -a -e $HOME/3 ]; do sleep 0.1; done";
    const list = [
      `${started}; echo two >> a\n  Check: \`test ! -e c\``,
      `touch $HOME/2; ${LATE}; echo three >> a`,
      `touch $HOME/3; ${LATE}; touch c`,
    ];
    const [, conflicting, failing] = await run(list, { jobs: 3 });
    expect(conflicting.setback.reason).toBe("it conflicts with work that was joined meanwhile, in a");
    expect(failing.setback.reason).toBe("after joining, `test ! -e c` exited with code 1");
    expect(sh(`git show ${conflicting.branch}:a; ${FILES}`)).toBe("one\nthree\na");
    expect(outcomesOf(await run(list.slice(0, 2).reverse()))).toEqual(["met", "earlier"]);
    expect(sh("git show trimtab/todo:a")).toBe("one\ntwo\nthree");
  });

  it("shares one cap on cost among tasks that run side by side", async () => {
    const { run } = makeTaskWorld();
    const list = [`touch $HOME/1; ${LATE}; touch broken`, "until [ -e $HOME/1 ]; do sleep 0.1; done; touch b"];
    const results = await run(list, { jobs: 2, maxCostUsd: 1.5, maxTurns: 5 });
    expect(results[0]).toMatchObject({ turns: 1, setback: { reason: "the list's cap of $1.50 is spent" } });
    expect(outcomesOf(await run(["touch c", "touch d"], { maxCostUsd: 1 }))).toEqual(["met", "not-started"]);
  });

  it("starts no agent when the setup fails", async () => {
    const results = await makeTaskWorld().run(["touch b", "touch c"], { setup: "echo offline; exit 7" });
    expect(results).toMatchObject([
      { outcome: "not-started", turns: 0, setback: { reason: expect.stringContaining("code 7"), output: "offline" } },
      { outcome: "not-started", turns: 0 },
    ]);
  });

  it("never moves a branch that is checked out, and remembers tasks that were merged", async () => {
    const { sh, run } = makeTaskWorld();
    await run(["touch b"]);
    sh("git switch -q trimtab/todo");
    await expect(run(["touch b", "touch c"])).rejects.toThrow("trimtab/todo is checked out in");
    sh("git switch -q main; git merge -q --squash trimtab/todo; git commit -q --no-edit; git branch -qD trimtab/todo");
    expect(outcomesOf(await run(["touch b", "touch c"]))).toEqual(["earlier", "met"]);
    expect(sh(FILES)).toBe("c");
  });

  it("keeps the work of a task that is interrupted", async () => {
    const { sh, home, listOf } = makeTaskWorld();
    const fiber = Effect.runFork(listOf(["touch b $HOME/begun; sleep 100"]));
    await until(() => existsSync(`${home}/begun`));
    await Effect.runPromise(Fiber.interrupt(fiber));
    expect(sh("git log --format=%b --name-only --branches='*-aside/*' ^main; git worktree list | grep -c .")).toMatch(
      /^it was interrupted\s+b\n1$/,
    );
  });
});

describe("a list's flags", { timeout: 120_000 }, () => {
  it("--new does every task again on another branch, which the next run then resumes", async () => {
    const { sh, run } = makeTaskWorld();
    const [{ commit }] = await run(["touch b"]);
    expect(await run(["touch b"], { isNew: true })).toMatchObject([{ outcome: "met", turns: 1 }]);
    expect(outcomesOf(await run(["touch b", "touch c"]))).toEqual(["earlier", "met"]);
    expect(sh("git rev-parse trimtab/todo; git diff --name-only main trimtab/todo-2")).toBe(`${commit}\nb\nc`);
  });

  it("the cap on time ends the task that runs, keeps its work, and starts no other", async () => {
    const { sh, run } = makeTaskWorld();
    const [cut, next] = await run(["touch b; sleep 100", "touch c"], { maxTimeMs: 6000 });
    const setback = { reason: expect.stringMatching(/^the list's cap of 6.* has passed/) };
    expect([cut, next]).toMatchObject([
      { outcome: "set-aside", setback },
      { outcome: "not-started", setback },
    ]);
    expect(sh(`git diff --name-only main ${cut.branch}`)).toBe("b");
  });

  it("a usage limit stops the list, unless --wait-for-limit sleeps it out", async () => {
    const { sh, run } = makeTaskWorld();
    const list = ["if mkdir $HOME/limited; then touch half; exit 29; fi; touch b", "touch c"];
    const stopped = await run(list);
    expect(outcomesOf(stopped)).toEqual(["set-aside", "not-started"]);
    expect(stopped[0].setback.reason).toContain("--wait-for-limit");
    sh("rmdir ~/limited");
    expect(outcomesOf(await run(list, { waitsForLimit: true }))).toEqual(["met", "met"]);
    expect(sh(FILES)).toBe("b\nc\nhalf");
  });
});
