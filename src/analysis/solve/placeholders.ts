// A program may lack some of the files that use a place. An empty value that nothing fills is there for one of those.
import type TS from 'typescript';
import { isNullish, present, unknown } from '../domain/values/make.js';
import { loseField } from '../domain/values/objects.js';
import type { State } from '../domain/state/state.js';
import type { Value } from '../contract/value.js';
import type { Place } from '../graph/place.js';
import type { Project } from '../graph/project.js';
import { recombine } from './approximation.js';

const MAX_DEPTH = 4;

function isPlaceholder(given: Value): boolean {
  const value = present(given);
  if (value.kind === 'array') return value.cell.content.items?.length === 0;
  if (value.kind !== 'object') return isNullish(value) || (value.kind === 'number' && value.size === 0);
  const { fields, rest, open } = value.cell.content;
  return !value.class && fields.size === 0 && !rest && !open;
}

function fieldsIn(given: Value, depth: number): [string, Value][] {
  const value = present(given);
  return value.kind === 'object' && !value.class && depth <= MAX_DEPTH ? [...value.cell.content.fields] : [];
}

function hasPlaceholder(value: Value, depth: number = 0): boolean {
  return fieldsIn(value, depth).some(([, field]) => isPlaceholder(field) || hasPlaceholder(field, depth + 1));
}

function losePlaceholders(m: State, given: Value, depth: number = 0): Value {
  const owner = present(given);
  for (const [name, field] of fieldsIn(owner, depth)) {
    if (isPlaceholder(field) && owner.kind === 'object') loseField(m, owner, name);
    else losePlaceholders(m, field, depth + 1);
  }
  return given;
}

/** What a script that is not known would hardly replace or change, as it would a counter or a list. */
const LASTING: readonly Value['kind'][] = ['tensor', 'instance', 'native', 'closure', 'class'];

export function withoutPlaceholders(project: Project, { home, name }: Place, file: TS.SourceFile, value: Value): Value {
  if (home.kind === 'pattern' || (home.kind === 'variable' && !project.places.isExported(home.binding))) return value;
  const isOpen =
    home.kind === 'global' &&
    !home.isOnKnownPage &&
    !LASTING.includes(present(value).kind) &&
    present(value).kind !== 'unknown';
  if (isOpen && present(value).kind !== 'object') return unknown(`another script may change ${name}`);
  if (isPlaceholder(value)) return unknown(`${name} starts empty`, name);
  return hasPlaceholder(value) ? recombine(project, file, [value], (m, [copy]) => losePlaceholders(m, copy!)) : value;
}
