import type { AgentFailure, AgentRefusal, ModelUsage, Progress } from "../../ports/agent.ts";

export interface Trouble {
  readonly reason: AgentFailure;
  /** The agent's own words. */
  readonly text: string;
  readonly resetsAtMs?: number | undefined;
}

/** One thing that an agent's event stream says, the same for every agent. */
export type AgentEvent =
  | { readonly kind: "started"; readonly threadId: string }
  | Exclude<Progress, { readonly kind: "tool-call" }>
  | (Extract<Progress, { readonly kind: "tool-call" }> & { readonly id: string })
  /** What the host said to the model in the user's role, such as a hook's feedback. */
  | { readonly kind: "told"; readonly text: string }
  | { readonly kind: "tool-result"; readonly id: string; readonly text: string; readonly isError: boolean }
  /** One request to the model. It may be told several times, under one id. */
  | ({ readonly kind: "request"; readonly id: string; readonly isMain: boolean } & ModelUsage)
  /** The agent's own account of what was spent. */
  | ({ readonly kind: "spent"; readonly costUsd?: number | undefined } & ModelUsage)
  | ({ readonly kind: "refused" } & AgentRefusal)
  /** Something went wrong that the agent may still get over. */
  | ({ readonly kind: "setback" } & Trouble)
  | ({ readonly kind: "failed" } & Trouble)
  | { readonly kind: "finished"; readonly answer?: string | undefined };

export const eventsOfKind = <Kind extends AgentEvent["kind"]>(
  events: ReadonlyArray<AgentEvent>,
  kind: Kind,
): ReadonlyArray<Extract<AgentEvent, { readonly kind: Kind }>> =>
  events.filter((event): event is Extract<AgentEvent, { readonly kind: Kind }> => event.kind === kind);
