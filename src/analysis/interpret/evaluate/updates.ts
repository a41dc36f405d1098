// A framework's method that merges its argument into a field, sooner or later: `this.setState({ model })`.
import { escape } from '../../domain/state/escape.js';
import { fork } from '../../domain/state/paths.js';
import { present, UNDEFINED, unknown } from '../../domain/values/make.js';
import { ownFields, setField } from '../../domain/values/objects.js';
import type { ObjectValue, Value } from '../../contract/value.js';
import type { Machine } from '../machine.js';
import { type Application, apply, valuesOf } from './calls.js';
import { findMember } from './class-members.js';
import { readMember } from './members.js';

/** Undefined if `name` is no such method. */
export function updateField(
  m: Machine,
  self: ObjectValue,
  name: string,
  evaluateArguments: () => Application,
): Value | undefined {
  const field = m.project.hosts.updaters.get(name);
  if (field === undefined || findMember(m, self.class!, name)) return undefined;
  const application = evaluateArguments();
  const [given = UNDEFINED, ...callbacks] = valuesOf(application);
  const state = present(readMember(m, self, field));
  const update =
    given.kind === 'closure'
      ? apply(m, given, { site: application.site, args: [{ value: state }, { value: unknown('it is a parameter') }] })
      : given;
  const fields = update.kind === 'object' ? ownFields(m, update) : undefined;
  if (state.kind === 'object' && fields)
    fork(m, [() => fields.forEach((value, key) => setField(m, state, key, value)), () => {}]);
  else for (const value of [state, update]) escape(m, value);
  for (const callback of callbacks) escape(m, callback);
  return UNDEFINED;
}
