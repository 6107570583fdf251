/** The result of a file operation, or `missing` when there is no such file. */
export const unlessMissing = <A, B>(work: Promise<A>, missing: B): Promise<A | B> =>
  work.catch((error: NodeJS.ErrnoException) => (error.code === "ENOENT" ? missing : Promise.reject(error)));
