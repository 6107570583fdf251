import type { AgentName } from "../../ports/agent.ts";
import type { MemoryPolicy } from "../domain/settings/run.ts";
import type { Settings } from "../domain/settings.ts";
import type { Grader } from "./graders.ts";

/** One way to set an agent up. */
export interface Arm {
  readonly name: string;
  readonly description: string;
  readonly agent: AgentName;
  readonly model: string | undefined;
  /** trimtab's options, or `false` to run without its plugin. */
  readonly plugin: Partial<Settings> | false;
  /** The settings of the proxy that Codex runs behind. Absent, it runs behind none. */
  readonly proxy?: Partial<Settings> | undefined;
  /** Other plugins' folders. */
  readonly pluginFolders: ReadonlyArray<string>;
  readonly flags: ReadonlyArray<string>;
  readonly env: Readonly<Record<string, string>>;
  readonly memory: MemoryPolicy;
  /** Written into the workspace after the scaffold, such as a CLAUDE.md. */
  readonly files: Readonly<Record<string, string>>;
}

/** A task, and how to tell whether it was done. */
export interface Case {
  readonly name: string;
  readonly description: string;
  readonly folder: string;
  /** What in the file was passed over. */
  readonly notes: ReadonlyArray<string>;
  readonly runs: number | undefined;
  /** One, or a chain. */
  readonly prompts: ReadonlyArray<string>;
  /** The model of an arm on Claude Code that names none. */
  readonly model: string | undefined;
  readonly maxTurns: number | undefined;
  /** For each prompt. */
  readonly timeoutMs: number;
  readonly allowedTools: ReadonlyArray<string>;
  readonly disallowedTools: ReadonlyArray<string>;
  readonly addedFolders: ReadonlyArray<string>;
  readonly appendedSystemPrompt: string | undefined;
  readonly env: Readonly<Record<string, string>>;
  readonly scaffoldScript: string | undefined;
  readonly finalScript: string | undefined;
  readonly graders: ReadonlyArray<Grader>;
  readonly arms: ReadonlyArray<Arm>;
}
