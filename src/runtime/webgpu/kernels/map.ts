import { bitsOf, computesFloats, isView, type MapKernel, type Operand } from '../../backend.js';
import { coalesce, countOf } from '../../view.js';
import type { GpuMemory } from '../buffers.js';
import { forEachIndex, type GpuView, locate, type Program, typeOf } from '../program.js';
import { EXP, GELU, LOG, NORMAL, POW, POW_INT, SIGMOID, SINE, SPECIAL_VALUES, TANH } from './math.js';

const RUN = 4;

/** An expression over `a`, `b` and `c`, and the helpers that it calls. */
type Formula = readonly [expression: string, helpers?: string];

function comparison(operator: string): { float: Formula; int: Formula } {
  return { float: [`i32(ordered(a, b) & (a ${operator} b))`], int: [`i32(a ${operator} b)`] };
}

/** `float` serves for int32 too where there is no `int`. */
const FORMULAS: Record<MapKernel, { float: Formula; int?: Formula }> = {
  copy: { float: ['a'] },
  where: { float: ['select(c, b, a != 0)'] },
  clamp: { float: ['select(min(max(a, b), c), a, isNan(a))'], int: ['min(max(a, b), c)'] },
  mulAdd: { float: ['a * b + c'] },
  convert: { float: ['select(select(i32(a), 2147483647, a >= 2147483648.0), 0, isNan(a))'], int: ['f32(a)'] },
  add: { float: ['a + b'] },
  sub: { float: ['a - b'] },
  mul: { float: ['a * b'] },
  div: { float: ['a / b'], int: ['select(a / b, 0, b == 0)'] },
  pow: { float: ['power(a, b)', POW], int: ['power(a, b)', POW_INT] },
  minimum: { float: ['minimum(a, b)'], int: ['min(a, b)'] },
  maximum: { float: ['maximum(a, b)'], int: ['max(a, b)'] },
  equal: comparison('=='),
  notEqual: { float: ['i32(!ordered(a, b) | (a != b))'], int: ['i32(a != b)'] },
  greater: comparison('>'),
  greaterEqual: comparison('>='),
  less: comparison('<'),
  lessEqual: comparison('<='),
  neg: { float: ['-a'] },
  abs: { float: ['abs(a)'] },
  relu: { float: ['maximum(a, 0.0)'], int: ['max(a, 0)'] },
  exp: { float: ['safeExp(a)', EXP] },
  log: { float: ['safeLog(a)', LOG] },
  sqrt: { float: ['select(select(a, sqrt(a), isFinite(a)), nan(), a < 0.0)'] },
  sin: { float: ['sine(a, 0)', SINE] },
  cos: { float: ['sine(a, 1)', SINE] },
  tanh: { float: ['safeTanh(a)', TANH] },
  sigmoid: { float: ['sigmoid(a)', SIGMOID] },
  silu: { float: ['a * sigmoid(a)', SIGMOID] },
  gelu: { float: ['gelu(a)', GELU] },
  geluTanh: { float: ['a * sigmoid(1.5957691216 * a * (1.0 + 0.044715 * a * a))', SIGMOID] },
  normal: { float: ['normal(u32(a), u32(b))', NORMAL] },
};

export function map(kernel: MapKernel, operands: readonly Operand<GpuMemory>[], out: GpuView): Program {
  const { float, int = float } = FORMULAS[kernel];
  const [expression, helpers = ''] = computesFloats(operands) ? float : int;
  const inputs: Record<string, GpuView> = {};
  const constants: Record<string, number> = {};
  const loads = operands.map((operand, at) => {
    const name = `in${at}`;
    if (isView(operand)) inputs[name] = operand;
    else constants[name] = bitsOf(operand);
    return `let ${'abc'[at]} = ${isView(operand) ? `${name}[${name}At]` : `bitcast<${typeOf(operand.dtype)}>(p.${name})`};`;
  });
  const axes = coalesce(
    out.shape,
    [out, ...Object.values(inputs)].map(({ strides }) => strides),
  );
  const names = ['out', ...Object.keys(inputs)];
  // A thread takes a short run of the last axis, and so finds its place only once.
  const { size: columns, strides: steps } = axes.pop() ?? { size: 1, strides: names.map(() => 0) };
  axes.push({ size: Math.ceil(columns / RUN), strides: steps.map((step) => step * RUN) });
  const { code, params } = locate('index', axes, names);
  names.forEach((name, view) => (params[`${name}Step`] = steps[view]!));
  return forEachIndex(countOf(axes.map(({ size }) => size)), {
    inputs,
    out,
    params: { columns, ...constants, ...params },
    declarations: SPECIAL_VALUES + helpers,
    body: /* wgsl */ `${code}
      for (var left = min(${RUN}u, p.columns - at${axes.length - 1} * ${RUN}u); left > 0u; left--) {
        ${loads.join(' ')}
        out[outAt] = ${expression};
        ${names.map((name) => `${name}At += p.${name}Step;`).join(' ')}
      }`,
  });
}

export function sequence(out: GpuView): Program {
  return forEachIndex(countOf(out.shape), { inputs: {}, out, params: {}, body: 'out[index] = i32(index);' });
}
