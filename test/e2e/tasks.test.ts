import { readdirSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { callTool, runShell, say } from "../../src/adapters/scripted/script.ts";
import { inOrder } from "../support/in-order.ts";
import { makeWorld } from "../support/world.ts";

const LIST =
  "# Birds\n\n- [ ] Add heron.txt\n- [ ] Add egret.txt\n  It is white.\n- [x] Add dodo.txt\n- [ ] Add ibis.txt\n";

describe.each([
  { agent: "claude", mayWrite: ["--permission-mode=acceptEdits"] },
  { agent: "codex", mayWrite: ["--sandbox", "workspace-write"] },
])("trimtab tasks on $agent", ({ agent, mayWrite }) => {
  it("commits two tasks, sets aside the one that breaks the check, and then does only that one", async () => {
    let breaks = true;
    const world = await makeWorld({
      script: ({ text, parts }) => {
        if (parts.some(({ kind }) => kind === "tool-result")) return say("Done.");
        const file = /^Add (\w+\.txt)\s+(?:It is white|This task)/m.exec(text)[1];
        return runShell(`touch ${file}${breaks && file === "egret.txt" ? " broken" : ""}`);
      },
    });
    const sh = async (script: string) => (await world.run(["sh", "-ec", script])).stdout.trim();
    await world.write({ "TODO.md": LIST, "README.md": "unstaged\n", "staged.txt": "staged\n" });
    await sh("git add staged.txt; git status");
    const mine = "git symbolic-ref HEAD; git rev-parse HEAD; cksum .git/index *; git worktree list; git stash list";
    const before = await sh(mine);
    const args = ["tasks", "TODO.md", "--agent", agent, ...mayWrite, "--check", "test ! -e broken", "--max-turns=1"];

    const first = await world.trimtab([...args, "--json"]);
    const { branch, tasks } = JSON.parse(first.stdout);
    expect([first.code, ...tasks.map((it) => it.outcome)], first.stderr).toEqual([
      1,
      "met",
      "set-aside",
      "skipped",
      "met",
    ]);
    expect(await sh(`git log --format=%s --name-only main..${branch}`)).toBe(
      "Add ibis.txt\n\nibis.txt\nAdd heron.txt\n\nheron.txt",
    );
    expect(await sh(`git rev-parse ${branch}`)).toBe(tasks[3].commit);
    expect(await sh(`git show --format=%B --name-only ${tasks[1].branch}`)).toMatch(
      /^Set aside: Add egret.txt\n\n.*`test ! -e broken` exited with code 1.*\s+broken\negret.txt$/,
    );
    expect(tasks[0]).toMatchObject({ turns: 1, usage: { totalInput: expect.toSatisfy((count) => count > 0) } });
    expect(world.mainRequests().at(-1).text).not.toContain("egret");
    expect(await sh(mine)).toBe(before);

    breaks = false;
    const asked = world.mainRequests().length;
    const second = await world.trimtab(args);
    expect(second.code, second.stderr).toBe(0);
    expect(second.stdout).toMatch(/heron.txt +met earlier .*\n.*egret.txt +met +\w{8} +2 /);
    expect(world.mainRequests().slice(asked)).toMatchObject(
      Array(2).fill({ text: expect.stringContaining("It is white.") }),
    );
    expect(await sh(`git diff --name-only main ${branch}`)).toBe("egret.txt\nheron.txt\nibis.txt");
    expect(await sh(mine)).toBe(before);
    expect(readdirSync(world.state)).not.toContain("worktrees");
    expect((await world.trimtab(["stats", "--json"])).stdout).not.toContain("worktrees");
  });
});

it("takes the project's checks, setup and protected files, and holds a list to the user's local rules", async () => {
  const project = { checks: ["test -e ready"], setup: "touch ready", protect: ["README.md"] };
  const world = await makeWorld({
    files: {
      ".trimtab.json": JSON.stringify(project),
      "README.md": "Birds\n",
      "key.txt": "heron-4471",
      "pin.txt": "heron-9925",
      "TODO.md": "- [ ] Add b.txt\n",
    },
    script: inOrder([
      callTool("Read", { file_path: "key.txt" }),
      callTool("Read", { file_path: "pin.txt" }),
      callTool("Write", { file_path: "b.txt", content: "b" }),
      runShell("touch b.txt && echo ticked >> TODO.md"),
    ]),
  });
  const deny = ["Read(key.txt)", `Read(/${world.project}/pin.txt)`, "Bash(make:*)"];
  await world.write({ ".claude/settings.local.json": JSON.stringify({ permissions: { deny } }) });
  const dry = await world.trimtab(["tasks", "TODO.md", "--dry-run"]);
  expect([dry.code, dry.stdout]).toEqual([0, expect.stringMatching(/Add b.txt\n.*test -e ready/)]);
  expect([world.mainRequests(), (await world.run(["git", "branch"])).stdout]).toEqual([[], "* main\n"]);
  expect(await world.trimtab(["tasks", "TODO.md", "--agent=codex"])).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/`touch ready` would run outside the sandbox.*--setup CMD is your consent/),
  });

  const ran = await world.trimtab(["tasks", "TODO.md", "--permission-mode=acceptEdits", "--allow=Bash"]);
  expect(ran.code, ran.stderr).toBe(0);
  expect(world.mainRequests().at(-1).text).toContain("no change in `README.md`");
  expect(world.mainRequests().at(-1).text).not.toContain("heron");
  expect((await world.run(["git", "diff", "--name-only", "main", "trimtab/todo"])).stdout).toBe("b.txt\n");

  const refusalOf = async (list: string, settings: object) => {
    await world.write({ "TODO.md": list, ".trimtab.json": JSON.stringify(settings) });
    const { code, stderr } = await world.trimtab(["tasks", "TODO.md"]);
    return `${code} ${stderr}`;
  };
  expect(await refusalOf("- [ ] A", { ...project, setup: "make all" })).toMatch(/^2 .*deny the setup `make all`/);
  expect(await refusalOf("- [ ] A\n  Check: `make test`", {})).toMatch(/^2 .*task 1 \(A\): .*deny `make test`/);
  expect(await refusalOf("- [ ] A\n  Check: `ls`\n- [ ] B", {})).toMatch(/^2 .*task 2 \(B\): it has no check/);
});
