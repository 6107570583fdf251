export const initialsOf = (name) =>
  name
    .split(" ")
    .map((word) => word.slice(0, 1).toUpperCase())
    .join("");
