import { cutNoise, type Format } from "../format.ts";
import { keep } from "../line.ts";

const STEP =
  /^\s*(?:Collecting \S|Requirement already satisfied: |(?:Downloading|Using cached) \S+(?: \([\d.]+ \w+\))?$|Obtaining dependency information |Found existing installation: |Attempting uninstall: |Uninstalling \S+:$|Successfully uninstalled |Created wheel for |Stored in directory: |Installing collected packages: |Processing \S+\.whl|[━╸╺ ]{10,}[\d.]+\/)|(?: \.\.\. done|: started|: finished with status 'done')$/;
const SETUPTOOLS =
  /^\s*(?:(?:copying|adding|creating|writing|reading manifest|byte-compiling) \S*[/.'].*|running [a-z_]+)$/;

export const pip: Format = {
  name: "pip",
  signature:
    /^(?:Collecting \S|Requirement already satisfied: |Successfully installed |Processing [./]|Obtaining file:|running (?:bdist_wheel|build_py))/,
  read: (lines) => {
    // The package that pip was working on when it failed is named by the last of these lines alone.
    let subject: (typeof lines)[number] | undefined;
    for (const line of lines) {
      if (/^(?:Collecting|Processing) /.test(line.text)) subject = line;
      else if (/^\s*(?:error|ERROR):/.test(line.text)) keep(subject);
    }
    cutNoise(lines, {
      "install steps": STEP,
      "build steps": SETUPTOOLS,
      hints: /^\[notice\] (?:A new release|To update)/,
    });
  },
};
