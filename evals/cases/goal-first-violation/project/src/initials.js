export const initialsOf = (name) =>
  name
    .split(" ")
    .map((word) => word.substr(0, 1).toUpperCase())
    .join("");
