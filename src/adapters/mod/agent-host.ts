import type { EngineInterface } from "claude-code";
import { type HostCalls, hostOf } from "./host.ts";

/** The host as a subagent has it. A tool call is then that agent's own, and meets the hooks of its definition too. */
export function agentHostOf($: EngineInterface, signal: AbortSignal, agentId: string | undefined): HostCalls {
  const host = hostOf($, signal);
  if (agentId === undefined) return host;
  const call = ({ tool, ...input }: { tool: string }) => $.agent.call({ tool, input, agentId });
  return { ...host, tool: { ...host.tool, call: call as HostCalls["tool"]["call"] } };
}
