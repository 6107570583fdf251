export function countsOf(words) {
  const counts = {};
  for (const word of words) counts[word] = counts.hasOwnProperty(word) ? counts[word] + 1 : 1;
  return counts;
}
