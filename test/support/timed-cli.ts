import { CLI_FILE } from "./cli-file.ts";
import type { World } from "./open-world.ts";

const PRINT_USE = 'data:text/javascript,process.on("exit",()=>console.error(JSON.stringify(process.resourceUsage())))';

/** One `--json` run of the built CLI, with its time and its peak resident memory. */
export const timeTrimtab = async (world: World, args: string[]) => {
  const began = performance.now();
  const { stdout, stderr } = await world.run([process.execPath, "--import", PRINT_USE, CLI_FILE, ...args, "--json"], {
    timeoutMs: 900_000,
  });
  const ms = Math.round(performance.now() - began);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr.trim().split("\n").at(-1));
  const cpuMs = Math.round((userCPUTime + systemCPUTime) / 1_000);
  return { report: JSON.parse(stdout), ms, cpuMs, peakMb: Math.round(maxRSS / 1_024) };
};
