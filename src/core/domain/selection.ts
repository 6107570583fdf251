/** The part of the user's history that a report covers. */
export interface Selection {
  readonly sinceMs: number;
  readonly hasProject: (project: string) => boolean;
}
