import { specOf } from "./offline.ts";
import type { BriefRequest, Spec } from "./spec.ts";

/**
 * With nobody to answer, a question only derails the agent, which answers it instead of working. So `clarify` becomes
 * `act`, and the spec is built anew from the original prompt: an intent or a scope that was written for the question
 * must reach neither the agent nor the memory record.
 */
export function guardClarify(spec: Spec, request: BriefRequest, files: ReadonlyArray<string>): Spec {
  if (spec.route !== "clarify" || !request.isAutonomous) return spec;
  return specOf(request.prompt, { route: "act", reason: "nobody is there to answer a question" }, files);
}
