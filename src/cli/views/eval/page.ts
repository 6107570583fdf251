import type { CaseSummary, Summary } from "../../../core/eval/summary.ts";
import { html, type Markup } from "../markup.ts";
import { STYLE } from "../page-style.ts";
import { answerOf } from "./answer.ts";
import { CONDUCT_COLUMNS, dollarsOf, intervalOf, MAIN_COLUMNS, MEANS_NOTE, signedOf } from "./figures.ts";
import { colourOf, growthPlotOf, intervalPlotOf } from "./plots.ts";

const notesOf = (notes: ReadonlyArray<string>): ReadonlyArray<Markup> =>
  notes.map((note) => html`<p class="note">${note}</p>`);

const dotOf = (armAt: number): Markup => html`<span class="dot" style="background: ${colourOf(armAt)}"></span>`;

const tableOf = ({ arms }: CaseSummary, columns: typeof MAIN_COLUMNS): Markup =>
  html`<div class="scroll"><table><thead><tr><th>arm</th>${columns.map(({ title }) => html`<th>${title}</th>`)}</tr></thead>
<tbody>${arms.map(
    (arm, at) =>
      html`<tr><th scope="row">${dotOf(at)}${arm.name}</th>${columns.map(({ cellOf }) => html`<td>${cellOf(arm)}</td>`)}</tr>`,
  )}</tbody></table></div>`;

const plotsOf = (it: CaseSummary, method: string): Markup => {
  const rates = it.arms.flatMap(({ name, passed, failed, passRate }, at) =>
    passRate ? { ...passRate, label: name, colour: colourOf(at), text: `${passed} of ${passed + failed}` } : [],
  );
  const differences = it.differences.map((one) => ({
    ...one,
    label: `${one.arm} − ${one.baseline}`,
    colour: "currentColor",
    text: `${signedOf(one.value)} (${intervalOf(one)})`,
  }));
  return html`<div class="plots">${intervalPlotOf("Pass rate: Wilson, 95%", 0, rates)}
${differences.length > 0 && intervalPlotOf(`Difference in pass rate: ${method}`, -1, differences)}</div>
<h3>Growth per turn</h3><p class="soft">The main thread, a line for each scored run.</p>
<p>${it.arms.map(({ name }, at) => html`<span class="key">${dotOf(at)}${name}</span> `)}</p>
<div class="plots">${growthPlotOf("Total input tokens of each turn", it, "totalInput", false)}
${growthPlotOf("Uncached input tokens so far", it, "uncachedInput", true)}</div>`;
};

const caseSectionOf = (it: CaseSummary, summary: Summary, runs: ReadonlyMap<string, Markup>): Markup =>
  html`<section><h2 id="${it.name}">${it.name}${summary.isScripted && html` <span class="censored">(scripted)</span>`}</h2>
<p>${it.description}</p>${it.prompts.map((prompt) => html`<pre>${prompt}</pre>`)}${notesOf(it.notes)}
${tableOf(it, MAIN_COLUMNS)}${it.arms.some(({ mean }) => mean) && plotsOf(it, summary.intervalMethod)}
<h3>Conduct</h3>${tableOf(it, CONDUCT_COLUMNS)}
<h3>Arms</h3>${it.arms.map((arm, at) => html`<p>${dotOf(at)}<b>${arm.name}</b> ${arm.description}</p>`)}
<h3>Runs</h3>${it.runs.map(({ folder }) => runs.get(folder))}</section>`;

/** The whole report as one page, which runs no script and loads nothing. `runs` holds each run's section by its folder. */
export const pageOf = (summary: Summary, runs: ReadonlyMap<string, Markup>): string => {
  const title = summary.isScripted ? "trimtab eval, on the scripted model" : "trimtab eval";
  const { planned, scored, censored } = summary.runs;
  return html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>${STYLE}</head><body><h1>${title}</h1>
${answerOf(summary).map((line) => html`<p class="headline">${line}</p>`)}
<p class="soft">Of ${planned} planned runs, ${scored} are scored and ${censored} censored.
${!summary.isScripted && `Spent: ${dollarsOf(summary.spentUsd)}.`} ${MEANS_NOTE}</p>${notesOf(summary.notes)}
${summary.cases.length > 1 && html`<nav>${summary.cases.map(({ name }) => html`<a href="#${name}">${name}</a> `)}</nav>`}
${summary.cases.map((it) => caseSectionOf(it, summary, runs))}</body></html>
`.source;
};
