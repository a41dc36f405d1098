import { createRequire } from 'node:module';
import * as tf from '@tensorflow/tfjs';
import { Project, type Symbol, ts, type Type } from 'ts-morph';
import { describe, expect, it } from 'vitest';
import { Op, type Table } from '../../../src/analysis/index.js';
import { tfjs } from '../../../src/libraries/tfjs/index.js';
import { OPAQUE_OPS } from '../../../src/libraries/tfjs/opaque.js';

const { resolve } = createRequire(import.meta.url);
const project = new Project({
  compilerOptions: { lib: ['lib.es2020.d.ts'], types: [], moduleResolution: ts.ModuleResolutionKind.Bundler },
});
const declarationsOf = (path: string) =>
  project.addSourceFileAtPath(resolve(`@tensorflow/tfjs-core/dist/${path}.js`).replace(/js$/, 'd.ts'));
const index = declarationsOf('index');
declarationsOf('public/chained_ops/register_all_chained_ops');

const typeOf = (symbol: Symbol) => symbol.getTypeAtLocation(index);
const isFunction = (type: Type) => type.getCallSignatures().length > 0;

/** Functions, and those of a namespace. Other objects, such as `ENV`, are instances of a class. */
function functionsOf(symbol: Symbol): string[] {
  const [name, type] = [symbol.getName(), typeOf(symbol)];
  if (isFunction(type)) return [name];
  if (!type.isObject() || type.isClass() || /^[A-Z]/.test(name)) return [];
  const members = type.getProperties().filter((member) => isFunction(typeOf(member)));
  return members.map((member) => `${name}.${member.getName()}`);
}

const exported = index.getExportSymbols();
const methods = exported
  .filter((symbol) => ['Tensor', 'Variable'].includes(symbol.getName()))
  .flatMap((symbol) => symbol.getAliasedSymbolOrThrow().getDeclaredType().getProperties())
  .filter((member) => isFunction(typeOf(member)))
  .map((member) => `Tensor#${member.getName()}`);
const declared = [...new Set([...exported.flatMap(functionsOf), ...methods])];

function opsIn(table: Table, prefix: string): string[] {
  return Object.entries(table).flatMap(([name, entry]) => {
    if (entry instanceof Op) return [prefix + name];
    return typeof entry === 'object' ? opsIn(entry, `${prefix}${name}.`) : [];
  });
}

const modelled = [
  ...opsIn(tfjs.modules['@tensorflow/tfjs-core'] as Table, ''),
  ...opsIn(tfjs.tensor.methods, 'Tensor#'),
];
const opaque = OPAQUE_OPS.flatMap(({ names }) => names);
const covers = (pattern: string, name: string) => pattern === name || pattern === name.replace(/\..*/, '.*');

describe('the declarations of tfjs-core', () => {
  it('are read in full', () => {
    expect(declared).toEqual(expect.arrayContaining(['matMul', 'image.threshold', 'train.adam', 'Tensor#as2D']));
  });

  it('have a model, or a reason for having none', () => {
    const isListed = (name: string) => opaque.some((pattern) => covers(pattern, name));
    expect(declared.filter((name) => !modelled.includes(name) && !isListed(name))).toEqual([]);
  });

  it('have all that is listed as opaque', () => {
    const unmodelled = declared.filter((name) => !modelled.includes(name));
    expect(opaque.filter((pattern) => !unmodelled.some((name) => covers(pattern, name)))).toEqual([]);
  });

  it('have all that is modelled', () => {
    const real = { ...tf, method: tf.Variable.prototype };
    const lookUp = (name: string) =>
      name
        .replace('Tensor#', 'method.')
        .split('.')
        .reduce((owner, key) => owner?.[key], real as any);
    expect(modelled.filter((name) => typeof lookUp(name) !== 'function')).toEqual([]);
  });
});
