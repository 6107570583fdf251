import { runShell, type Script, say } from "../../src/adapters/scripted/script.ts";
import type { World } from "./open-world.ts";

/** An agent that takes as many short shell steps as its prompt asks for. */
export const stepsScript: Script = ({ parts }) => {
  const wanted = Number(/Take (\d+) steps/.exec(parts.map((part) => ("text" in part ? part.text : "")).join())?.[1]);
  const taken = parts.filter(({ kind }) => kind === "tool-result").length;
  return taken < wanted ? runShell(`echo step ${taken}`) : say("Done.");
};

/** User and system time of one `claude -p` run, its children included. */
export const processorMsOf = async (world: World, steps: number, flags: ReadonlyArray<string>) => {
  const claude = ["claude", "-p", `Take ${steps} steps.`, "--permission-mode", "manual", "--allowedTools", "Bash"];
  const { code, stdout, stderr } = await world.run(["bash", "-c", '"$@" >&2 && times', "timed", ...claude, ...flags]);
  if (code !== 0) throw new Error(`claude ended with ${code}: ${stderr}`);
  return [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].reduce((ms, [, m, s]) => ms + (Number(m) * 60 + Number(s)) * 1000, 0);
};
