import { ts as bundled } from 'ts-morph';
import type TS from 'typescript';

/** ts-morph's own TypeScript. Its enums differ from the user's, so only it may be used on ts-morph's nodes and types. */
export const ts = bundled as unknown as typeof TS;
