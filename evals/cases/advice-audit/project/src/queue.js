const JOB_NAME = /^[a-z][a-z0-9-]*$/g;

export const isJobName = (name) => JOB_NAME.test(name);

/** Takes every cancelled job out of `jobs`, in place. */
export function removeCancelled(jobs) {
  for (let at = 0; at < jobs.length; at++) {
    if (jobs[at].isCancelled) jobs.splice(at, 1);
  }
}

/** The most urgent first. Jobs of one priority keep their order. */
export const byPriority = (jobs) => [...jobs].sort((a, b) => b.priority - a.priority);

/** Splits `jobs` into batches of `size`. The last may be shorter. */
export function batchesOf(jobs, size) {
  const count = Math.floor(jobs.length / size);
  return Array.from({ length: count }, (_, at) => jobs.slice(at * size, (at + 1) * size));
}
