/** Bad input. The command prints the message as one line, with no stack trace, and exits 2. */
export class UsageError extends Error {}
