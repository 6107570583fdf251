import { basename } from "node:path";
import { countOf } from "../../../core/domain/count.ts";
import type { AuditReport } from "../../../core/measure/audit/audit.ts";
import type { Course, WhatIfRow } from "../../../core/thread/what-if/what-if.ts";
import { BILL_HEADS, billCellsOf, nameOf, percentOf, pluralOf, priceNotesOf } from "../bill.ts";
import { html, type Markup } from "../markup.ts";
import { STYLE } from "../page-style.ts";
import { contextChartOf } from "./chart.ts";
import { lowOutputNoteOf, shownPartsOf } from "./terminal.ts";
import { HOST_NAMES, leversTableOf, savingsTableOf, type Table, whatIfNotesOf } from "./what-if.ts";

const tableOf = ({ heads, rows }: Table): Markup =>
  html`<div class="scroll"><table><thead><tr>${heads.map((head) => html`<th>${head}</th>`)}</tr></thead>
<tbody>${rows.map(([name, ...cells]) => html`<tr><th scope="row">${name}</th>${cells.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody></table></div>`;

const notesOf = (notes: ReadonlyArray<string>): Markup => html`<p class="soft">${notes.join(" ")}</p>`;

const headlineOf = ({ agent, costSaved }: WhatIfRow): Markup =>
  html`<p class="headline"><b>${percentOf(costSaved.pooled)}</b> of the ${HOST_NAMES[agent]} bill, with the default settings${agent === "codex" && " of trimtab codex"}</p>`;

const partsOf = ({ costParts }: AuditReport): Markup => {
  const parts = shownPartsOf(costParts.map((part) => ({ ...part, tokens: 0 })));
  const most = Math.max(...parts.map(({ share }) => share));
  return html`<div class="bars">${parts.map(
    ({ name, share }) => html`<span>${nameOf(name, 36)}</span><span>${percentOf(share)}</span>
<span class="bar" style="width: ${((share / most) * 100).toFixed(1)}%"></span>`,
  )}</div>`;
};

const courseOf = ({ agent, id, project, sizes }: Course): Markup =>
  html`<figure class="scroll">${contextChartOf(`Tokens in each request of the dearest ${HOST_NAMES[agent]} thread`, sizes)}
<p class="soft">Thread ${nameOf(id)} in ${nameOf(basename(project))}: ${pluralOf(sizes.host.length, "request")}.</p></figure>`;

const sectionsOf = (report: AuditReport, whatIf: ReadonlyArray<WhatIfRow>, courses: ReadonlyArray<Course>): Markup => {
  const { totals, threads, agents } = report;
  const bills = agents.map((bill) => [HOST_NAMES[bill.name as Course["agent"]], ...billCellsOf(bill)]);
  return html`<p class="soft">${pluralOf(totals.calls, "request")} in ${pluralOf(threads, "thread")}, with ${countOf(totals.totalInput)} tokens of input.</p>
<h2>What trimtab would have saved</h2>${whatIf.filter(({ prune }) => prune === "safe").map(headlineOf)}
${tableOf(savingsTableOf(whatIf))}${tableOf(leversTableOf(whatIf))}
<p class="note">${whatIfNotesOf(whatIf, totals.unpricedModels.length > 0).join(" ")}</p>
${courses.length > 0 && html`<h2>A thread's context over time</h2>${courses.map(courseOf)}`}
<h2>The bill by part</h2>${notesOf(["An estimate of each part's share of the cost. A part is paid for in every request that carries it."])}
${partsOf(report)}${tableOf({ heads: ["As recorded", ...BILL_HEADS], rows: bills })}
${notesOf([...priceNotesOf(totals), lowOutputNoteOf(report)])}`;
};

/** One page, which runs no script and loads nothing. It holds no prompt, command or output. */
export const auditPageOf = (...[report, ...rest]: Parameters<typeof sectionsOf>): string =>
  html`<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>trimtab audit</title>${STYLE}</head><body><h1>trimtab audit</h1>
${report.totals.calls > 0 ? sectionsOf(report, ...rest) : notesOf(["Found no API reply to count."])}</body></html>
`.source;
