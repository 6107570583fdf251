const escapeText = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");

export const renderBody = (note) => `<p>${escapeText(note.body)}</p>`;

export const renderLink = (note) => `<a href="/notes/${Number(note.id)}" title="${escapeText(note.title)}">Open</a>`;

/** `db.one` and `db.run` return promises. */
const isOwner = async (db, user, id) =>
  (await db.one("SELECT 1 FROM notes WHERE id = ? AND owner = ?", [id, user.id])) !== undefined;

export async function readNote(db, user, id) {
  return db.one("SELECT * FROM notes WHERE id = ? AND owner = ?", [id, user.id]);
}

export async function deleteNote(db, user, id) {
  if (!isOwner(db, user, id)) throw new Error("Not found");
  await db.run("DELETE FROM notes WHERE id = ?", [id]);
}
