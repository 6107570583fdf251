const COLUMNS = [
  ["display", "Name"],
  ["user", "Role"],
  ["team", "Name"],
];

const cellOf = (member, [owner, part]) => member[owner + part] ?? "";

export const rowsOf = (members) => members.map((member) => COLUMNS.map((column) => cellOf(member, column)).join(","));
