import { countOf } from "../../../core/domain/count.ts";
import type { Message, ToolCall } from "../../../core/domain/message.ts";
import { countsOf } from "../../../core/domain/usage.ts";
import type { Grade } from "../../../core/eval/record.ts";
import type { CaseSummary } from "../../../core/eval/summary.ts";
import { html, type Markup } from "../markup.ts";
import { dollarsOf, secondsOf } from "./figures.ts";

/** One text never takes more of the page than this. The whole of it is in the run's folder. */
const MAX_TEXT_CHARS = 6000;
const MIN_TEXT_CHARS = 200;
const HEADLINE_CHARS = 160;

const clipped = (text: string, most: number): string =>
  text.length <= most
    ? text
    : `${text.slice(0, most / 2)}\n[${countOf(text.length - most)} characters left out]\n${text.slice(-most / 2)}`;

const callOf = ({ tool, input, result, isError }: ToolCall, most: number): Markup => {
  const fields = Object.entries(input).map(([name, it]) => [name, typeof it === "string" ? it : JSON.stringify(it)]);
  return html`<details class="call"><summary><b class="${isError && "failed"}">${tool}</b>
${Object.values(input)
  .find((it) => typeof it === "string")
  ?.slice(0, HEADLINE_CHARS)}</summary>
<pre>${clipped(fields.map((field) => field.join(": ")).join("\n"), most)}</pre>
<pre>${clipped(result ?? "(no result)", most)}</pre></details>`;
};

const messageOf = ({ role, text, toolCalls }: Message, most: number): Markup =>
  html`${text !== "" && html`<div class="who">${role}</div><pre>${clipped(text, most)}</pre>`}${toolCalls.map((call) => callOf(call, most))}`;

const gradeOf = ({ name, isPassed, detail }: Grade): Markup => {
  const [first, ...rest] = detail.split("\n");
  const status = isPassed ? "passed" : "failed";
  return html`<p><span class="${status}">${status}</span> ${name} <span class="soft">(${first})</span></p>
${rest.length > 0 && html`<pre>${rest.join("\n")}</pre>`}`;
};

/** A run with its grades and its transcript, in about `chars` characters of text. */
export const runSectionOf = (
  run: CaseSummary["runs"][number],
  messages: ReadonlyArray<Message>,
  chars: number,
): Markup => {
  const most = Math.max(MIN_TEXT_CHARS, Math.min(MAX_TEXT_CHARS, Math.floor(chars / (2 * messages.length))));
  const { totalInput, uncachedInput } = countsOf(run.usage);
  return html`<details class="run"><summary><b>${run.arm}</b> #${run.run} <span class="${run.status}">${run.status}</span>
<span class="soft">· ${run.turns.length} turns · ${countOf(totalInput)} in, ${countOf(uncachedInput)} uncached ·
${dollarsOf(run.costUsd)} · ${secondsOf(run.durationMs)}${run.isScripted && " · scripted"}</span></summary><div>
${run.censoring && html`<p class="note">${run.censoring.message}</p>`}${run.grades.map(gradeOf)}
<p class="soft">${run.models.join(", ")} · Stream and workspace: ${run.folder}</p>${messages.map((message) => messageOf(message, most))}</div></details>`;
};
