/** Which copy of a library a file runs on, and beside which other packages. */
export interface Deployment {
  /** The versions that it may be, as a semver range. Undefined stands for the newest. */
  readonly range: string | undefined;
  /** Whether it may be a release before `version`. */
  mayPrecede(version: string): boolean;
  /** Whether the file's project depends on a package, or imports it anywhere. That is how it gets a backend. */
  uses(packageName: string): boolean;
}
