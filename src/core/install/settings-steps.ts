import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { UserFiles } from "../../ports/user-files.ts";
import { type Document, documentOf } from "./document.ts";
import { asFound, type Edit, isMade, isSame, isSameEdit, type MadeEdit, makeEdit, undoEdit } from "./edit.ts";
import { amendReceipt, loadReceipt, type Receipt } from "./receipt.ts";
import { type InstallEffect, recordingStep, type Step } from "./step.ts";

export const readDocument = (file: string): InstallEffect<Document> =>
  Effect.flatMap(
    Effect.flatMap(UserFiles, (files) => files.read(file)),
    (text) => documentOf(file, text),
  );

const describe = ({ file, path, value, listStart }: Edit): string =>
  `${file}: ${path.join(".")} ${listStart ? "gains" : "="} ${JSON.stringify(value)}`;

/** A value set a second time, as by an upgrade, still undoes to what stood before the first. */
const withEdit = (edits: ReadonlyArray<MadeEdit>, made: MadeEdit): ReadonlyArray<MadeEdit> => {
  const earlier = edits.find(
    (it) => it.file === made.file && isSame(it.path, made.path) && !made.listStart && isSame(it.value, made.previous),
  );
  return earlier ? edits.map((it) => (it === earlier ? { ...it, value: made.value } : it)) : [...edits, made];
};

const applyEdit = (edit: Edit): InstallEffect<void> =>
  Effect.gen(function* () {
    const files = yield* UserFiles;
    const text = yield* files.read(edit.file);
    const [changed, made] = yield* makeEdit(yield* documentOf(edit.file, text), edit);
    const file = text === undefined ? yield* files.linkEndOf(edit.file) : edit.file;
    yield* amendReceipt(({ edits, newFiles, blankFiles }) => ({
      edits: withEdit(edits, made),
      newFiles: text === undefined ? Arr.union(newFiles, [file]) : newFiles,
      blankFiles: text?.trim() === "" ? { ...blankFiles, [file]: text } : blankFiles,
    }));
    yield* files.write(file, changed.text);
  });

/** Such an entry is dead once the copy is gone, whoever wrote it. */
const namesTrimtab = ({ path, value }: Edit): boolean => /trimtab|codex-hook/.test(JSON.stringify([path, value]));

/** A step for each edit that is not made, or not recorded, yet. One that cannot be made refuses the plan. */
export const editSteps = (edits: ReadonlyArray<Edit>): InstallEffect<ReadonlyArray<Step>> =>
  Effect.gen(function* () {
    const receipt = yield* loadReceipt;
    const steps: Array<Step> = [];
    for (const edit of edits) {
      const document = yield* readDocument(edit.file);
      if (!isMade(document, edit)) {
        yield* makeEdit(document, edit);
        steps.push({ summary: describe(edit), apply: applyEdit(edit) });
      } else if (namesTrimtab(edit) && !receipt.edits.some((it) => isSameEdit(it, edit))) {
        const record = amendReceipt(({ edits }) => ({ edits: [...edits, asFound(edit)] }));
        steps.push(recordingStep(`${edit.path.join(".")} in ${edit.file}`, record));
      }
    }
    return steps;
  });

const undoFile = (file: string, edits: ReadonlyArray<MadeEdit>, receipt: Receipt): InstallEffect<void> =>
  Effect.gen(function* () {
    const files = yield* UserFiles;
    const before = yield* readDocument(file);
    const after = edits.reduceRight(undoEdit, before);
    const isBare = isSame(after.at([]), {});
    const end = yield* files.linkEndOf(file);
    if (isBare && receipt.newFiles.includes(end)) return yield* files.remove(end);
    if (after.text !== before.text)
      yield* files.write(file, (isBare ? receipt.blankFiles?.[file] : undefined) ?? after.text);
  });

/** A step for each file that the receipt names. */
export const undoSteps = (receipt: Receipt): InstallEffect<ReadonlyArray<Step>> =>
  Effect.forEach(Object.entries(Arr.groupBy(receipt.edits, ({ file }) => file)), ([file, made]) =>
    Effect.as(readDocument(file), {
      summary: `${file}: take back ${Arr.dedupe(made.map(({ path }) => path.join("."))).join(", ")}`,
      apply: undoFile(file, made, receipt),
    }),
  );
