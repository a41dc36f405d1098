// Where the code that the rules check comes from.
import type { ParserServicesWithTypeInformation } from '@typescript-eslint/utils';
import type { Script } from '../sources/project/project.js';
import { type Tree, treeOf } from './estree.js';
import type { AnyContext } from './linted-file.js';
import { readOwnScripts } from './own-reading.js';
import type { TensorSettings } from './settings.js';

export interface ParsedScript extends Script, Tree {}

/** What the command's parser adds to its services. */
export interface GivenScripts {
  readonly tensorScripts?: readonly Script[];
}

/** Undefined if the file has no type information. With `force`, also the scripts that show no sign of tensors. */
export function scriptsOf(context: AnyContext, settings: TensorSettings, force: boolean): ParsedScript[] | undefined {
  const { sourceCode } = context;
  const services = (sourceCode.parserServices ?? {}) as Partial<ParserServicesWithTypeInformation> & GivenScripts;
  const own = services.tensorScripts ?? readOwnScripts(context, settings, force);
  if (own) return own.map((script) => ({ ...script, ...treeOf(script, sourceCode) }));
  const { program } = services;
  if (!program) return undefined;
  const file = services.esTreeNodeToTSNodeMap?.get(sourceCode.ast);
  // A parser for some other kind of markup has given TypeScript other text, in which no offset is ESLint's.
  if (file?.text?.length !== sourceCode.text.length) return [];
  return [{ program, typed: () => program, file, sourceCode, services: services as ParserServicesWithTypeInformation }];
}
