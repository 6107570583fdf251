/** The middle duration, or the mean of the two in the middle. Undefined for none. */
export function medianOf(durations) {
  if (durations.length === 0) return undefined;
  const sorted = [...durations].sort();
  const middle = Math.floor(sorted.length / 2);
  return sorted.length % 2 === 1 ? sorted[middle] : (sorted[middle - 1] + sorted[middle]) / 2;
}

/** The share of jobs that failed, from 0 to 1. */
export const failureRateOf = (jobs) => (jobs.length === 0 ? 0 : jobs.filter((job) => job.error).length / jobs.length);

/** The UTC day on which a job ended, as YYYY-MM-DD. */
export const dayOf = (job) => new Date(job.endedAt).toISOString().slice(0, 10);
