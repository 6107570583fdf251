import { expect, it } from "vitest";
import { SETTINGS, settingsOf } from "../../src/core/domain/settings.ts";

it("splits tool names on commas, and lines on newlines alone", () => {
  const given = {
    leanKeepTools: "Agent, Workflow,",
    commitLines: "By: A, B <a@b>\r\n\r\nRisk: low",
    compressTools: "",
  };
  expect(settingsOf(given)).toMatchObject({
    settings: { leanKeepTools: ["Agent", "Workflow"], commitLines: ["By: A, B <a@b>", "Risk: low"], compressTools: [] },
    problems: [],
  });
});

it("takes one text for each list of the plugin, but not for an agent's flags", () => {
  const lists = [...SETTINGS].filter(([, { type }]) => type === "list");
  const refused = lists.filter(([name]) => settingsOf({ [name]: "web" }).problems.length > 0);
  expect(refused.map(([name]) => name)).toEqual(["claudeArgs", "codexArgs"]);
});
