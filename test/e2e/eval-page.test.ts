import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { smallCase } from "../support/eval.ts";
import { lacks } from "../support/programs.ts";
import { makeWorld } from "../support/world.ts";

const MARKUP = `</pre></details><script>document.title="ran"</script><img src=x id="planted"> &amp; done`;

/** Runs in a second page, which frames the report and writes down what the browser made of it. */
const PROBE = `<iframe src="out/report.html" width="1200" height="800"></iframe><script>
onload = () => {
  const page = frames[0].document;
  const all = (selector) => [...page.querySelectorAll(selector)];
  for (const it of all("details")) it.open = true;
  const seen = {
    title: page.title,
    text: page.body.innerText,
    foreign: all("script, img, link, iframe, #planted").length,
    intervals: all(".interval").map((it) => it.getBoundingClientRect().width),
    growth: all(".growth").map((it) => it.getBoundingClientRect().width),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  };
  document.body.textContent = "seen:" + encodeURIComponent(JSON.stringify(seen));
};
</script>`;

it.skipIf(lacks("chromium"))(
  "draws its plots in Chromium, and markup in a prompt or an output stays text",
  async () => {
    const steps = [{ read: "page.txt" }, { read: "page.txt" }, { run: "git push" }, { say: `reply ${MARKUP}` }];
    const world = await makeWorld({
      files: {
        ...smallCase({ prompt: `prompt ${MARKUP}` }, { description: `about ${MARKUP}` }),
        "task/script.yaml": JSON.stringify({ rules: [{ when: "prompt", steps }] }),
        "task/scaffold.sh": `echo 'output ${MARKUP}' > page.txt`,
        "task/final.sh": `echo 'final ${MARKUP}'; exit 1`,
        "other.yaml": JSON.stringify({ description: `arm ${MARKUP}` }),
        "probe.html": PROBE,
      },
    });
    const { stdout: table } = await world.trimtab(
      "eval task --scripted --arm stock --arm other.yaml --out out".split(" "),
    );
    expect(table).toMatch(/task {2}\(scripted model\)\n.*total in +uncached in.*\nstock +0\/1/);
    expect(table).toMatch(
      /other − stock +0\.00 +−0\.79 to \+0\.79\n\nUnder 10 scored runs an arm, this is no evidence/,
    );

    const { stdout } = await world.run([
      "chromium",
      ...["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"],
      ...["--disable-component-update", "--disable-sync", "--allow-file-access-from-files", "--dump-dom"],
      ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
      `--user-data-dir=${join(world.home, "chromium")}`,
      pathToFileURL(join(world.project, "probe.html")).href,
    ]);
    const seen = JSON.parse(decodeURIComponent(/seen:([^<\s]+)/.exec(stdout)?.[1] ?? "null"));
    expect(seen).toMatchObject({ title: "trimtab eval, on the scripted model", foreign: 0, overflow: 0 });
    for (const source of ["prompt", "about", "arm", "output", "reply", "final"]) {
      expect(seen.text).toContain(`${source} ${MARKUP}`);
    }
    expect(seen.text).toMatch(/repeat reads\s+recaps\s+unasked publishes\s+stock\s+3\.0\s+0\s+1\.0\s+0\.0\s+1\.0/);
    expect(seen.text).toContain("no independent trials");
    expect([seen.intervals.length, seen.growth.length]).toEqual([3, 4]);
    for (const width of [...seen.intervals, ...seen.growth]) expect(width).toBeGreaterThan(100);
    expect(readFileSync(join(world.project, "out/report.html"), "utf8")).not.toMatch(/https?:\/\//);
  },
);
