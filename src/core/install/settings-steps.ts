import * as Arr from "effect/Array";
import * as Effect from "effect/Effect";
import { UserFiles } from "../../ports/user-files.ts";
import { type Document, documentOf } from "./document.ts";
import { type Edit, isMade, isSame, type MadeEdit, makeEdit, undoEdit } from "./edit.ts";
import { amendReceipt, type Receipt } from "./receipt.ts";
import type { InstallEffect, Step } from "./step.ts";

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
    yield* amendReceipt(({ edits, newFiles }) => ({
      edits: withEdit(edits, made),
      newFiles: text === undefined ? Arr.union(newFiles, [edit.file]) : newFiles,
    }));
    yield* files.write(edit.file, changed.text);
  });

/** A step for each edit that is not made yet. One that cannot be made refuses the plan. */
export const editSteps = (edits: ReadonlyArray<Edit>): InstallEffect<ReadonlyArray<Step>> =>
  Effect.gen(function* () {
    const steps: Array<Step> = [];
    for (const edit of edits) {
      const document = yield* readDocument(edit.file);
      if (isMade(document, edit)) continue;
      yield* makeEdit(document, edit);
      steps.push({ summary: describe(edit), apply: applyEdit(edit) });
    }
    return steps;
  });

const undoFile = (file: string, edits: ReadonlyArray<MadeEdit>, isNew: boolean): InstallEffect<void> =>
  Effect.gen(function* () {
    const files = yield* UserFiles;
    const before = yield* readDocument(file);
    const after = edits.reduceRight(undoEdit, before);
    if (isNew && isSame(after.at([]), {})) yield* files.remove(file);
    else if (after.text !== before.text) yield* files.write(file, after.text);
  });

/** A step for each file that the receipt names. */
export const undoSteps = ({ edits, newFiles }: Receipt): InstallEffect<ReadonlyArray<Step>> =>
  Effect.forEach(Object.entries(Arr.groupBy(edits, ({ file }) => file)), ([file, made]) =>
    Effect.as(readDocument(file), {
      summary: `${file}: take back ${Arr.dedupe(made.map(({ path }) => path.join("."))).join(", ")}`,
      apply: undoFile(file, made, newFiles.includes(file)),
    }),
  );
