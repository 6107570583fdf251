import type { CliCommand } from "./command.ts";

/** Loaded on demand, so that no command pays for another's libraries at start-up. */
const LOADERS: Readonly<Record<string, () => Promise<{ readonly command: CliCommand }>>> = {
  demo: () => import("../commands/demo.ts"),
  install: () => import("../commands/install.ts"),
  doctor: () => import("../commands/doctor.ts"),
  uninstall: () => import("../commands/uninstall.ts"),
  init: () => import("../commands/init.ts"),
  config: () => import("../commands/config.ts"),
  run: () => import("../commands/run.ts"),
  tasks: () => import("../commands/tasks.ts"),
  codex: () => import("../commands/codex.ts"),
  brief: () => import("../commands/brief.ts"),
  compress: () => import("../commands/compress.ts"),
  show: () => import("../commands/show.ts"),
  handoff: () => import("../commands/handoff.ts"),
  stats: () => import("../commands/stats.ts"),
  audit: () => import("../commands/audit.ts"),
  measure: () => import("../commands/measure.ts"),
  capture: () => import("../commands/capture.ts"),
  cases: () => import("../commands/cases.ts"),
  eval: () => import("../commands/eval.ts"),
  replay: () => import("../commands/replay.ts"),
  "codex-hook": () => import("../commands/codex-hook.ts"),
  mcp: () => import("../commands/mcp.ts"),
  completions: async () => ({ command: (await import("../commands/completions.ts")).completionsOf(loadCommands) }),
};

export const loadCommand = async (name: string): Promise<CliCommand | undefined> =>
  Object.hasOwn(LOADERS, name) ? (await LOADERS[name]?.())?.command : undefined;

export const loadCommands = (): Promise<ReadonlyArray<CliCommand>> =>
  Promise.all(Object.values(LOADERS).map(async (load) => (await load()).command));
