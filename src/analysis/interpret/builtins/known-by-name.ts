// Functions of browsers, Node, React and tfjs-vis. Nothing here says where they are declared, but their names are unmistakable.
import { ownMember } from '../../contract/library.js';
import { type Application, apply } from '../evaluate/calls.js';
import type { Machine } from '../machine.js';
import { escape } from '../../domain/state/escape.js';
import type { Value } from '../../domain/values/value.js';
import { argumentAt, type Builtin } from './builtin.js';

const KNOWN_BY_NAME: Readonly<Record<string, Builtin>> = {
  exit(m, { self }) {
    if (self?.kind === 'native' && 'cwd' in (self.members ?? {})) m.live = false;
    return undefined;
  },
  useMemo(m, call) {
    const value = apply(m, argumentAt(call, 0), { site: call.site, args: [] });
    // It lives on between renders, so a list or an object may have been changed since.
    if (value.kind === 'array' || value.kind === 'object') escape(m, value);
    return value;
  },
};

/** What a call of unknown code gives, if its name tells. */
export function callByName(m: Machine, name: string, call: Application): Value | undefined {
  return ownMember(KNOWN_BY_NAME, name)?.(m, call);
}
