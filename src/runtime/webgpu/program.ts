import type { DType } from '../types.js';
import type { Axis, View } from '../view.js';
import type { GpuMemory } from './buffers.js';

export type GpuView = View<GpuMemory>;

/** One dispatch of a kernel. Sizes travel in `params`, so one pipeline serves every shape. */
export interface Program {
  /** Each is a WGSL array under its key, and its offset is the parameter `KEYAt`. */
  readonly inputs: Readonly<Record<string, GpuView>>;
  /** The array `out`, with the offset `outAt`. */
  readonly out: GpuView;
  /** The u32 fields of the uniform `p`. */
  readonly params: Readonly<Record<string, number>>;
  readonly groups: number;
  readonly threads: number;
  readonly declarations?: string;
  /** Runs with `group` below `groups` and `thread` below `threads`. */
  readonly body: string;
  /** For a kernel that can store a word other than 0 in `status[p.slot]`: the error that the word stands for. */
  readonly explain?: (word: number) => Error;
}

export const THREADS = 64;

export function typeOf(dtype: DType): 'f32' | 'i32' {
  return dtype === 'float32' ? 'f32' : 'i32';
}

export function times(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join('\n');
}

/** A program whose `body` runs once for each `index` below `count`. */
export function forEachIndex(count: number, program: Omit<Program, 'groups' | 'threads'>): Program {
  return {
    ...program,
    params: { count, ...program.params },
    groups: Math.ceil(count / THREADS),
    threads: THREADS,
    body: `let index = group * ${THREADS}u + thread;\nif (index >= p.count) { return; }\n${program.body}`,
  };
}

export function paramsOf({ inputs, out, params, groups }: Program, slot: number): Record<string, number> {
  const all: Record<string, number> = { groups, slot, outAt: out.offset, ...params };
  for (const [name, { offset }] of Object.entries(inputs)) all[`${name}At`] = offset;
  return all;
}

/** The bindings are `p`, `out`, the inputs and, if the kernel can fail, `status`. */
export function shaderOf(
  { inputs, out, threads, declarations = '', body, explain }: Program,
  fields: readonly string[],
): string {
  const variables = [
    '<uniform> p: Params',
    `<storage, read_write> out: array<${typeOf(out.dtype)}>`,
    ...Object.entries(inputs).map(([name, { dtype }]) => `<storage> ${name}: array<${typeOf(dtype)}>`),
    ...(explain ? ['<storage, read_write> status: array<atomic<u32>>'] : []),
  ];
  return `struct Params { ${fields.join(': u32, ')}: u32 }
${variables.map((variable, binding) => `@group(0) @binding(${binding}) var${variable};`).join('\n')}
${declarations}
@compute @workgroup_size(${threads})
fn main(@builtin(workgroup_id) id: vec3u, @builtin(num_workgroups) grid: vec3u, @builtin(local_invocation_index) thread: u32) {
  let group = id.y * grid.x + id.x;
  if (group >= p.groups) { return; }
  ${body}
}`;
}

/** WGSL that finds the `position`th element of `axes`: its coordinates `at0`, `at1`... and each view's offset `NAMEAt`. */
export function locate(
  position: string,
  axes: readonly Axis[],
  names: readonly string[],
): { code: string; params: Record<string, number> } {
  const params: Record<string, number> = {};
  let code = `var rest = ${position};${names.map((name) => ` var ${name}At = p.${name}At;`).join('')}`;
  for (let axis = axes.length - 1; axis >= 0; axis--) {
    const { size, strides } = axes[axis]!;
    params[`size${axis}`] = size;
    code +=
      axis === 0
        ? '\nlet at0 = rest;'
        : `\nlet above${axis} = rest / p.size${axis}; let at${axis} = rest - above${axis} * p.size${axis}; rest = above${axis};`;
    names.forEach((name, view) => {
      params[`${name}Stride${axis}`] = strides[view]!;
      code += ` ${name}At += at${axis} * p.${name}Stride${axis};`;
    });
  }
  return { code, params };
}
