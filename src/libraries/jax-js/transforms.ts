import { type Arg, type Call, isOpen, type Literal, type Op, op, type Value } from '../../analysis/index.js';
import type { Size } from '../../shape/index.js';
import { hasAxes, optionOf } from './arguments.js';
import { dtypeOf, isWholeType } from './dtypes.js';
import { newArray, result, traitsOf } from './traits.js';
import { copyTree, inert, mapLeaves } from './trees.js';

/** Models a call of a transformed function; `f` is the user's. */
type Transformed = (call: Call, f: Arg) => Value | Literal;

/** A transform: `prepare` reads its options, and gives the model of the function that it returns. */
export function transform(prepare: (call: Call, options: Arg) => Transformed): Op {
  return op(
    (call, f, options) => {
      const run = prepare(call, options);
      const model = op((inner) => run(inner, inner.arg(f.value, f.label)), {
        fallback: 'unknown',
        members: { dispose: inert },
      });
      return call.function(model, [f]);
    },
    { fallback: 'unknown' },
  );
}

export const isArrayLike = (leaf: Arg): boolean => ['tensor', 'number', 'boolean'].includes(leaf.kind);

/** What the user's function gets for an argument: stand-ins for its arrays, and for its numbers too. */
function traced(call: Call, argument: Arg, transformName: string): Value {
  return mapLeaves(call, argument, (leaf) => {
    if (!isArrayLike(leaf)) return leaf.value;
    const traits = traitsOf(leaf);
    const tracedBy = traits.tracedBy === 'jit' ? 'jit' : transformName;
    return newArray(call, leaf.kind === 'tensor' ? leaf.anyShape() : [], dtypeOf(leaf), { ...traits, tracedBy });
  });
}

/** A tree of arrays as it leaves a transform. */
function untraced(call: Call, output: Arg): Value {
  return mapLeaves(call, output, (leaf) =>
    isArrayLike(leaf) ? result(call, leaf.kind === 'tensor' ? leaf.anyShape() : [], dtypeOf(leaf)) : leaf.value,
  );
}

function run(call: Call, f: Arg, args: readonly Arg[], transformName: string): Arg {
  const inputs = args.map((argument) => traced(call, argument, transformName));
  return call.arg(call.invoke(f, inputs), "the function's result");
}

const jit = transform((outer, options) => {
  const statics = outer.attempt(() => optionOf(outer, options, 'staticArgnums').or([]).numbers());
  return (call, f) => {
    const isStatic = (index: number): boolean => statics?.includes(index) ?? true;
    const inputs = call.args.map((arg, index) => (isStatic(index) ? arg.value : traced(call, arg, 'jit')));
    return untraced(call, call.arg(call.invoke(f, inputs)));
  };
});

/** Splits what a function with `hasAux` returns. */
function withAux(call: Call, output: Arg, hasAux: boolean): [Arg, Value[]] {
  if (!hasAux) return [output, []];
  if (output.kind === 'tensor') {
    call.fail('shape', 'needs a function that returns [output, aux], as hasAux is set', { operands: [output] });
  }
  const [main, aux] = call.attempt(() => output.items()) ?? [];
  const unknown = call.unknown(`${output.label} is not known`);
  return [call.arg(main?.value ?? unknown, output.label), [aux ? untraced(call, aux) : unknown]];
}

function requireScalarLoss(call: Call, loss: Arg): void {
  if (hasAxes(loss)) {
    const advice = 'Reduce it with sum() or mean(); even a shape of [1] is refused.';
    call.fail('rank', 'differentiates only a function that returns a scalar', { operands: [loss], advice });
  }
  if (loss.kind === 'array') {
    const advice = 'Pass { hasAux: true } to return [loss, aux].';
    call.fail('rank', `differentiates only a scalar, but ${loss.label} is a list`, { operands: [], advice });
  }
  if (loss.kind === 'tensor' && isWholeType(dtypeOf(loss))) {
    call.fail('dtype', 'differentiates only a function that returns a float', { operands: [loss] });
  }
}

/** A tree of derivatives, shaped like `primal`. */
function derivativeOf(call: Call, primal: Arg): Value {
  return mapLeaves(call, primal, (leaf) => {
    if (!isArrayLike(leaf)) return call.unknown(`it is the derivative of ${leaf.label}`);
    const dtype = dtypeOf(leaf) === 'float32' ? 'float32' : undefined;
    return result(call, leaf.kind === 'tensor' ? leaf.anyShape() : [], dtype);
  });
}

function differentiate(answer: (loss: Value, gradient: Value, aux: Value[]) => Value | Literal): Op {
  return transform((outer, options) => {
    const argnums = optionOf(outer, options, 'argnums').or(0);
    const [positions, several] = [argnums.asList().numbers(), argnums.kind === 'array'];
    const hasAux = optionOf(outer, options, 'hasAux').or(false).flag();
    return (call, f) => {
      const gradients = positions.map((index) => derivativeOf(call, call.args[index] ?? call.arg(undefined)));
      const [loss, aux] = withAux(call, run(call, f, call.args, 'grad'), hasAux);
      requireScalarLoss(call, loss);
      return answer(result(call, [], dtypeOf(loss)), call.arg(several ? gradients : gradients[0]).value, aux);
    };
  });
}

/** `jvp`, `vjp` and `linearize`: `derive` gives the second item of the result. */
function linearising(optionsAt: number, derive: (call: Call, output: Arg, primals: Arg) => Value): Op {
  return op(
    (call, f, primals) => {
      const options = call.args[optionsAt] ?? call.arg(undefined);
      const hasAux = optionOf(call, options, 'hasAux').or(false).flag();
      const [output, aux] = withAux(call, run(call, f, primals.items(), call.name), hasAux);
      return [untraced(call, output), derive(call, output, primals), ...aux];
    },
    { fallback: 'unknown' },
  );
}

function functionGiving(call: Call, tree: Arg): Value {
  const template = copyTree(call, tree);
  const model = op((inner) => derivativeOf(inner, inner.arg(template)), {
    fallback: 'unknown',
    members: { dispose: inert },
  });
  return call.function(model, []);
}

/** Runs a function of one vector. */
function ofVector(call: Call, f: Arg): { length: Size; output: Arg } {
  const x = call.args[0] ?? call.giveUp('there is no argument');
  const shape = x.anyShape();
  if (!isOpen(shape) && shape.length !== 1) call.fail('rank', 'needs an array with 1 axis', { operands: [x] });
  return { length: isOpen(shape) ? shape.at(0) : shape[0]!, output: run(call, f, [x], 'grad') };
}

const jacobian = transform(() => (call, f) => {
  ofVector(call, f);
  return result(call, undefined, undefined);
});

export const transforms = {
  jit,
  grad: differentiate((_, gradient, aux) => (aux.length > 0 ? [gradient, ...aux] : gradient)),
  valueAndGrad: differentiate((loss, gradient, aux) => [aux.length > 0 ? [loss, ...aux] : loss, gradient]),
  jvp: linearising(3, derivativeOf),
  vjp: linearising(2, (call, _, primals) => functionGiving(call, primals)),
  linearize: linearising(2, functionGiving),
  jacfwd: jacobian,
  jacobian,
  jacrev: jacobian,
  hessian: transform(() => (call, f) => {
    const { length, output } = ofVector(call, f);
    requireScalarLoss(call, output);
    return result(call, [length, length], undefined);
  }),
};
