import type { AgentRefusal, Turn } from "../../ports/agent.ts";
import { callsOf } from "../domain/message.ts";

export const isEditTool = (tool: string): boolean => /^(?:Write|\w*Edit)$/.test(tool);

/**
 * The refusal that kept a turn from doing its work. Where an edit went through, the agent has a way forward: it may be
 * refused `npm test`, and still learn from the goal's checks.
 */
export const blockingRefusalOf = ({ refusal, messages }: Turn): AgentRefusal | undefined =>
  callsOf(messages).some(({ tool, result, isError }) => isEditTool(tool) && result !== undefined && !isError)
    ? undefined
    : refusal;
