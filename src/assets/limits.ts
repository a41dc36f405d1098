import { Unreadable } from './bytes.js';

const MB = 2 ** 20;

/** What a file may hold. They keep the time and memory that any file can take small. docs/models.md lists them. */
export const LIMITS = {
  /** A model's JSON, or a safetensors header. */
  modelJsonBytes: 32 * MB,
  dataBytes: 8 * MB,
  /** Protobuf fields or FlatBuffer entries that are visited. */
  fields: 1_000_000,
  nameBytes: 4096,
  ports: 2000,
  axes: 32,
  layers: 2000,
  /** Models within models. */
  nesting: 16,
} as const;

export function requireAtMost(count: number, limit: number, what: string): void {
  if (count > limit) throw new Unreadable(`has more than ${limit.toLocaleString('en')} ${what}, which is the limit`);
}

export function requireBytesAtMost(bytes: number, limit: number, what: string): void {
  requireAtMost(bytes / MB, limit / MB, `MB of ${what}`);
}

/** Counts the steps of one reading. */
export function fieldCounter(): (count?: number) => void {
  let total = 0;
  return (count = 1) => requireAtMost((total += count), LIMITS.fields, 'fields');
}
