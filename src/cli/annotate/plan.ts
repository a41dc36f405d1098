import type TS from 'typescript';
import type { InferredTensor } from '../../analysis/index.js';
import type { Assertion } from '../../edits/assertion.js';
import { DEFAULT_ENTRY_FUNCTIONS, entryFunctions, functionName, holderOf } from '../../plugin/entry-functions.js';
import { addsToType, patternOf } from '../../plugin/assertion-pattern.js';
import { agreedPattern, combined } from './agreement.js';
import { type Callee, libraryMayCall } from './dispatch.js';
import { ts } from './morph.js';
import { argumentFor, type Input, inputsOf, isAssertable } from './parameters.js';
import { type Use, usesOf } from './uses.js';
import type { Snapshot } from './workspace.js';

/** What to do at one entry function. */
export interface Plan {
  readonly fn: TS.FunctionLikeDeclaration;
  readonly name: string;
  readonly assertions: readonly Assertion[];
  /** The tensor parameters that get no assertion, each with a clause that says why. */
  readonly omissions: readonly { readonly name: string; readonly reason: string }[];
}

/** Words a node's place as `file.ts:LINE`. */
export type Locate = (node: TS.Node) => string;

interface Caller extends Use {
  readonly snapshot: Snapshot;
}

function calleesIn(file: TS.SourceFile): Callee[] {
  return entryFunctions(ts, file, { functions: DEFAULT_ENTRY_FUNCTIONS, exported: false }).map((fn) => ({
    fn,
    holder: holderOf(ts, fn),
    name: functionName(ts, fn)!,
  }));
}

function tensorPassed(input: Input, { call, snapshot }: Caller): InferredTensor | undefined {
  const argument = call && argumentFor(input, call);
  return argument && snapshot.analysisOf(argument.getSourceFile()).tensorAt(argument);
}

/** Why not all of a function's calls can be seen. */
function hiddenCalls(home: Snapshot, callee: Callee, callers: readonly Caller[], locate: Locate): string | undefined {
  if (libraryMayCall(home.checker, callee)) return 'a library may call it through its base type';
  const escape = callers.find(({ call }) => !call);
  if (escape) return `it is used as a value at ${locate(escape.node)}, so not all its calls can be seen`;
  return callers.length === 0 ? 'nothing in the project calls it' : undefined;
}

/** The assertion that every caller satisfies, or why there is none. */
function agreement(input: Input, callers: readonly Caller[], locate: Locate): Assertion | string {
  const tensors: InferredTensor[] = [];
  for (const caller of callers) {
    const tensor = tensorPassed(input, caller);
    if (!tensor) return `the call at ${locate(caller.node)} is not known to pass a tensor`;
    if (tensor.text === '[...]') {
      return `the shape passed at ${locate(caller.node)} is unknown${tensor.reason ? `, because ${tensor.reason}` : ''}`;
    }
    tensors.push(tensor);
  }
  const pattern = agreedPattern(tensors);
  if (pattern) return { name: input.name.text, pattern };
  const shapes = new Map(tensors.map(({ text }, index) => [text, `${text} at ${locate(callers[index]!.node)}`]));
  return `its callers agree on nothing: ${[...shapes.values()].join(', ')}`;
}

function isTiedTo({ name }: Assertion, { pattern }: Assertion): boolean {
  return pattern.some((slot) => typeof slot === 'object' && slot.axisOf?.name === name);
}

function planFunction(home: Snapshot, callee: Callee, callers: readonly Caller[], locate: Locate): Plan {
  const { fn, name } = callee;
  const known = home.analysisOf(fn.getSourceFile()).tensorParameters(fn);
  const hidden = hiddenCalls(home, callee, callers, locate);
  const assertions: Assertion[] = [];
  const omissions: { name: string; reason: string }[] = [];
  for (const input of inputsOf(fn)) {
    const parameter = known.find((each) => each.name === input.name);
    // In plain JavaScript, only the callers may show that a parameter is a tensor.
    if (!parameter && !callers.some((caller) => tensorPassed(input, caller))) continue;
    let outcome: Assertion | string;
    if (parameter && !parameter.uncheckedUse) outcome = 'it is never used before its shape is asserted';
    else if (hidden) outcome = hidden;
    else if (!isAssertable(home.checker, input)) outcome = 'its type allows other values than a tensor';
    else outcome = agreement(input, callers, locate);
    if (typeof outcome === 'string') omissions.push({ name: input.name.text, reason: outcome });
    else if (!parameter) assertions.push(outcome);
    else {
      const doubtful = known.filter(
        (each) => each.mayBeOther && !assertions.some(({ name }) => name === each.name.text),
      );
      const demanded = patternOf({ ts, program: home.program }, parameter, doubtful);
      assertions.push({ ...outcome, pattern: combined(outcome.pattern, demanded) });
    }
  }
  const isWorthWriting = (assertion: Assertion): boolean =>
    addsToType(assertion.pattern, known.find((each) => each.name.text === assertion.name)?.declaredRank) ||
    assertions.some((other) => isTiedTo(assertion, other));
  for (const assertion of assertions.filter((each) => !isWorthWriting(each)))
    omissions.push({ name: assertion.name, reason: 'its type already says all that its callers agree on' });
  return { fn, name, assertions: assertions.filter(isWorthWriting), omissions };
}

/** A plan for each entry function of a file, from its callers in every project that holds the file. */
export function planFile(fileName: string, snapshots: readonly Snapshot[], locate: Locate): Plan[] {
  const views = snapshots.flatMap((snapshot) => {
    const file = snapshot.program.getSourceFile(fileName);
    if (!file) return [];
    const exported = entryFunctions(ts, file, { functions: [], exported: true });
    return [{ snapshot, callees: calleesIn(file), exported }];
  });
  const home = views.find(({ snapshot }) => snapshot.owns(fileName))!;
  return home.callees.map((callee, index) => {
    const callers = views.flatMap(({ snapshot, callees, exported }) => {
      const copy = callees[index]!;
      return usesOf(snapshot, copy, exported.includes(copy.fn)).map((use) => ({ ...use, snapshot }));
    });
    return planFunction(home.snapshot, callee, callers, locate);
  });
}
