import { withoutPasted } from "../readers/request/pasted.ts";
import type { Pin } from "../readers/request/pins.ts";
import type { Opinion } from "./model-reply.ts";
import { DEFAULT_QUESTION, intentOf, specOf } from "./offline.ts";
import { objectionTo } from "./rewrite.ts";
import type { BriefRequest, Spec } from "./spec.ts";

export interface Weighed {
  readonly spec: Spec;
  /** What the model said and was not followed in, for the user. */
  readonly notes: ReadonlyArray<string>;
}

const ASKS_FOR_PLACE = /\b(?:which|what) (?:\w+ )?(?:files?|folders?|director(?:y|ies)|paths?)\b|^where\b/i;
const ABOUT_PROJECT = /\b(?:this|these|our|my|we|here|the (?:repo\w*|project|code\w*|app))\b/i;

/** Why the model's route is not taken, if it is not. */
function vetoOf(opinion: Opinion, rules: Spec, { history = [], isAutonomous }: BriefRequest): string | undefined {
  if (opinion.route === "answer" && rules.route === "act" && isAutonomous) {
    return "it would forbid edits to what reads as an order, with nobody there to object";
  }
  if (opinion.route !== "clarify") return undefined;
  if (history.length > 0) return "the earlier turns are there to explain the request";
  if (rules.route === "clarify") return undefined;
  if (rules.pins.some((pin) => pin.kind !== "rule")) return "the request names what it is about";
  return ASKS_FOR_PLACE.test(opinion.question) ? "the agent can find a file itself" : undefined;
}

/** A model that has seen no file may answer alone only when nothing points into the project or the chain. */
const mayAnswerAlone = (spec: Spec, { prompt, history = [] }: BriefRequest): boolean =>
  spec.route === "answer" &&
  !ABOUT_PROJECT.test(prompt) &&
  !(history.length > 0 && /\b(?:it|that|those|you)\b/i.test(prompt)) &&
  spec.scope.length === 0 &&
  !spec.pins.some((pin) => pin.kind === "test" || (pin.kind === "path" && pin.text.includes("/")));

/** The model may add a constraint that the rules missed, but only in words that the user typed. */
function pinsWith(constraints: ReadonlyArray<string>, { prompt, pins }: Spec): ReadonlyArray<Pin> {
  const typed = withoutPasted(prompt);
  const isNew = (text: string): boolean =>
    text !== "" &&
    typed.includes(text) &&
    !pins.some((pin) => pin.text.includes(text) || (pin.kind === "rule" && text.includes(pin.text)));
  return [...pins, ...[...new Set(constraints)].filter(isNew).map((text): Pin => ({ kind: "rule", text }))];
}

/** Takes from the model's opinion what can be checked or can do no harm, over the spec that the rules gave. */
export function weigh(opinion: Opinion, rules: Spec, request: BriefRequest, files: ReadonlyArray<string>): Weighed {
  const veto = vetoOf(opinion, rules, request);
  if (veto !== undefined)
    return { spec: rules, notes: [`the model's route, ${opinion.route}, was not taken: ${veto}`] };

  const base = specOf(request.prompt, { route: opinion.route, reason: "the model chose it" }, files);
  const chosenFiles = base.likelyFiles.filter((file) => opinion.files.includes(file));
  const spec: Spec = {
    ...base,
    intent: intentOf(opinion.intent) || base.intent,
    pins: pinsWith(opinion.constraints, base),
    scope: base.scope.length > 0 || opinion.scope === "" ? base.scope : [intentOf(opinion.scope)],
    likelyFiles: chosenFiles.length > 0 ? chosenFiles : base.likelyFiles,
    question: opinion.route === "clarify" ? opinion.question || DEFAULT_QUESTION : undefined,
    answer:
      opinion.answer !== "" && rules.route !== "act" && mayAnswerAlone(base, request) ? opinion.answer : undefined,
  };
  if (!request.mayRewrite || opinion.rewrite === "" || (spec.route !== "act" && spec.route !== "answer")) {
    return { spec, notes: [] };
  }
  const objection = objectionTo(opinion.rewrite, request.prompt, spec.pins);
  return objection === undefined
    ? { spec: { ...spec, prompt: opinion.rewrite }, notes: [] }
    : { spec, notes: [`the rewrite was refused, and the original goes: ${objection}`] };
}
