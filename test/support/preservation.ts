import { readdirSync, readFileSync } from "node:fs";
import stripAnsi from "strip-ansi";

export interface Case {
  name: string;
  command: string;
  exitCode: number;
  family: string;
  mustKeep: string[];
  verbatim?: boolean;
  output: string;
}

const ROOT = "evals/preservation";
export const SETS = ["corpus", "tuning", "held-out", "traps"];

export const caseOf = (name: string): Case => ({
  name,
  ...JSON.parse(readFileSync(`${ROOT}/${name}/case.json`, "utf8")),
  output: readFileSync(`${ROOT}/${name}/output.txt`, "utf8"),
});

export const casesOf = (set: string) => readdirSync(`${ROOT}/${set}`).map((name) => caseOf(`${set}/${name}`));

export const lostFrom = (text: string, { mustKeep }: Case) => {
  const plain = stripAnsi(text);
  return mustKeep.filter((fact) => !plain.includes(fact));
};
