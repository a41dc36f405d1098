import ts from 'typescript';
import { analyseSource } from '../support/analyse.js';

// ORACLE_SEED and ORACLE_SCALE explore beyond the committed cases.
export const SEED = Number(process.env.ORACLE_SEED ?? 1);
export const SCALE = Number(process.env.ORACLE_SCALE ?? 1);

const AsyncFunction = (async () => {}).constructor as FunctionConstructor;

/** A real library, and how a program reaches it. */
export interface Subject {
  readonly imports: string;
  readonly scope: Record<string, unknown>;
}

/** Runs statements on the real library. Gives the message of what they throw. */
export async function errorOf({ scope }: Subject, body: string): Promise<string | undefined> {
  try {
    await new AsyncFunction(...Object.keys(scope), body)(...Object.values(scope));
    return undefined;
  } catch (error) {
    return String(error);
  }
}

/** The lifetime findings of each body, as the callback of an interval. */
export function findingsIn({ imports }: Subject, bodies: readonly string[]) {
  const code = [imports, ...bodies.map((body) => `setInterval(async () => {\n${body}\n}, 1);`)].join('\n');
  const { file, lifetimeFindings } = analyseSource(code, { fileName: 'main.js' });
  const findings = lifetimeFindings();
  return file.statements
    .filter(ts.isExpressionStatement)
    .map(({ pos, end }) => findings.filter(({ span }) => pos <= span.start && span.start < end));
}
