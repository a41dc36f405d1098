/** Which copy of a library a file runs on. */
export interface Deployment {
  /** The versions that it may be, as a semver range. Undefined stands for the newest. */
  readonly range: string | undefined;
}
