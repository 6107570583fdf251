import type { Pin } from "../readers/request/pins.ts";
import type { Opinion } from "./model-reply.ts";
import { DEFAULT_QUESTION, intentOf, specOf } from "./offline.ts";
import type { BriefRequest, Read, Reader, Spec } from "./spec.ts";

export interface Weighed {
  readonly spec: Spec;
  /** What the model said and was not followed in, for the user. */
  readonly notes: ReadonlyArray<string>;
}

const ASKS_FOR_PLACE = /\b(?:which|what) (?:\w+ )?(?:files?|folders?|director(?:y|ies)|paths?)\b|^where\b/i;

/** Why the model's route is not taken, if it is not. */
function vetoOf(opinion: Opinion, read: Read, { history = [] }: BriefRequest): string | undefined {
  if (opinion.route !== "clarify") return undefined;
  if (history.length > 0) return "the earlier turns are there to explain the request";
  if (read.route === "clarify") return undefined;
  if (read.namesSomething) return "the request names what it is about";
  return ASKS_FOR_PLACE.test(opinion.question) ? "the agent can find a file itself" : undefined;
}

/** The model may add a constraint that the rules missed, but only in words that the user typed. */
function pinsWith(constraints: ReadonlyArray<string>, { typed, pins }: Read): ReadonlyArray<Pin> {
  const isNew = (text: string): boolean =>
    text !== "" &&
    typed.includes(text) &&
    !pins.some((pin) => pin.text.includes(text) || (pin.kind === "rule" && text.includes(pin.text)));
  return [...pins, ...[...new Set(constraints)].filter(isNew).map((text): Pin => ({ kind: "rule", text }))];
}

/** Takes from the model's opinion what can be checked or can do no harm, over the spec that the rules gave. */
export function weigh(
  opinion: Opinion,
  read: Read,
  request: BriefRequest,
  files: ReadonlyArray<string>,
  reader: Reader,
): Weighed {
  const veto = vetoOf(opinion, read, request);
  if (veto !== undefined)
    return {
      spec: specOf(request.prompt, read, files),
      notes: [`the model's route, ${opinion.route}, was not taken: ${veto}`],
    };

  const base = specOf(request.prompt, { ...read, route: opinion.route, reason: "the model chose it" }, files);
  const chosenFiles = base.likelyFiles.filter((file) => opinion.files.includes(file));
  // A model that has seen no file answers alone only when it and the rules agree that nothing is left for the agent.
  const isAnswered =
    opinion.route === "answer" && opinion.answer !== "" && read.isGeneralQuestion && base.scope.length === 0;
  const spec: Spec = {
    ...base,
    intent: intentOf(opinion.intent) || base.intent,
    pins: pinsWith(opinion.constraints, read),
    scope: base.scope.length > 0 || opinion.scope === "" ? base.scope : [intentOf(opinion.scope)],
    likelyFiles: chosenFiles.length > 0 ? chosenFiles : base.likelyFiles,
    question: opinion.route === "clarify" ? opinion.question || DEFAULT_QUESTION : undefined,
    answer: isAnswered ? opinion.answer : undefined,
  };
  if (!request.mayRewrite || opinion.rewrite === "" || (spec.route !== "act" && spec.route !== "answer")) {
    return { spec, notes: [] };
  }
  const objection = reader.objectionTo(opinion.rewrite, request.prompt, spec.pins);
  return objection === undefined
    ? { spec: { ...spec, prompt: opinion.rewrite }, notes: [] }
    : { spec, notes: [`the rewrite was refused, and the original goes: ${objection}`] };
}
