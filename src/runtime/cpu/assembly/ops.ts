import { exp, gelu, geluTanh, isPositiveNormal, log, sigmoid, tanh } from './math';
import { cos, divInt, normal, pow, powInt, sin } from './scalar';

/** The elementwise kernels by name. One that ends in `Int` is the form for int32 and bool. */
export enum Op {
  copy,
  where,
  clamp,
  clampInt,
  mulAdd,
  convert,
  convertInt,
  add,
  addInt,
  sub,
  subInt,
  mul,
  mulInt,
  div,
  divInt,
  pow,
  powInt,
  minimum,
  minimumInt,
  maximum,
  maximumInt,
  equal,
  equalInt,
  notEqual,
  notEqualInt,
  greater,
  greaterInt,
  greaterEqual,
  greaterEqualInt,
  less,
  lessInt,
  lessEqual,
  lessEqualInt,
  neg,
  negInt,
  abs,
  absInt,
  relu,
  reluInt,
  exp,
  log,
  sqrt,
  sin,
  cos,
  tanh,
  sigmoid,
  silu,
  gelu,
  geluTanh,
  normal,
}

/** The ops that have no vector form, on the bits of one element. */
function applyToLane(op: Op, a: i32, b: i32): i32 {
  const x = reinterpret<f32>(a);
  switch (op) {
    case Op.divInt:
      return divInt(a, b);
    case Op.powInt:
      return powInt(a, b);
    case Op.pow:
      return reinterpret<i32>(pow(x, reinterpret<f32>(b)));
    case Op.log:
      return reinterpret<i32>(Mathf.log(x));
    case Op.sin:
      return reinterpret<i32>(sin(x));
    case Op.cos:
      return reinterpret<i32>(cos(x));
    case Op.normal:
      return reinterpret<i32>(normal(a, b));
    default:
      return unreachable();
  }
}

function applyToLanes(op: Op, a: v128, b: v128): v128 {
  return i32x4(
    applyToLane(op, i32x4.extract_lane(a, 0), i32x4.extract_lane(b, 0)),
    applyToLane(op, i32x4.extract_lane(a, 1), i32x4.extract_lane(b, 1)),
    applyToLane(op, i32x4.extract_lane(a, 2), i32x4.extract_lane(b, 2)),
    applyToLane(op, i32x4.extract_lane(a, 3), i32x4.extract_lane(b, 3)),
  );
}

function toBool(mask: v128): v128 {
  return i32x4.shr_u(mask, 31);
}

/** Inlined with a constant `op`, this shrinks to that op's instructions. */
export function apply(op: Op, a: v128, b: v128, c: v128): v128 {
  switch (op) {
    case Op.copy:
      return a;
    case Op.where:
      return v128.bitselect(b, c, i32x4.neg(a));
    case Op.clamp:
      return f32x4.pmin(f32x4.pmax(a, b), c);
    case Op.clampInt:
      return i32x4.min_s(i32x4.max_s(a, b), c);
    case Op.mulAdd:
      return f32x4.add(f32x4.mul(a, b), c);
    case Op.convert:
      return i32x4.trunc_sat_f32x4_s(a);
    case Op.convertInt:
      return f32x4.convert_i32x4_s(a);
    case Op.add:
      return f32x4.add(a, b);
    case Op.addInt:
      return i32x4.add(a, b);
    case Op.sub:
      return f32x4.sub(a, b);
    case Op.subInt:
      return i32x4.sub(a, b);
    case Op.mul:
      return f32x4.mul(a, b);
    case Op.mulInt:
      return i32x4.mul(a, b);
    case Op.div:
      return f32x4.div(a, b);
    case Op.minimum:
      return f32x4.min(a, b);
    case Op.minimumInt:
      return i32x4.min_s(a, b);
    case Op.maximum:
      return f32x4.max(a, b);
    case Op.maximumInt:
      return i32x4.max_s(a, b);
    case Op.equal:
      return toBool(f32x4.eq(a, b));
    case Op.equalInt:
      return toBool(i32x4.eq(a, b));
    case Op.notEqual:
      return toBool(f32x4.ne(a, b));
    case Op.notEqualInt:
      return toBool(i32x4.ne(a, b));
    case Op.greater:
      return toBool(f32x4.gt(a, b));
    case Op.greaterInt:
      return toBool(i32x4.gt_s(a, b));
    case Op.greaterEqual:
      return toBool(f32x4.ge(a, b));
    case Op.greaterEqualInt:
      return toBool(i32x4.ge_s(a, b));
    case Op.less:
      return toBool(f32x4.lt(a, b));
    case Op.lessInt:
      return toBool(i32x4.lt_s(a, b));
    case Op.lessEqual:
      return toBool(f32x4.le(a, b));
    case Op.lessEqualInt:
      return toBool(i32x4.le_s(a, b));
    case Op.neg:
      return f32x4.neg(a);
    case Op.negInt:
      return i32x4.neg(a);
    case Op.abs:
      return f32x4.abs(a);
    case Op.absInt:
      return i32x4.abs(a);
    case Op.relu:
      return f32x4.pmax(a, f32x4.splat(0));
    case Op.reluInt:
      return i32x4.max_s(a, i32x4.splat(0));
    case Op.sqrt:
      return f32x4.sqrt(a);
    case Op.exp:
      return inline.always(exp(a));
    case Op.log:
      return isPositiveNormal(a) ? log(a) : applyToLanes(op, a, b);
    case Op.tanh:
      return tanh(a);
    case Op.sigmoid:
      return sigmoid(a);
    case Op.silu:
      return f32x4.mul(a, inline.always(sigmoid(a)));
    case Op.gelu:
      return inline.always(gelu(a));
    case Op.geluTanh:
      return inline.always(geluTanh(a));
    default:
      return applyToLanes(op, a, b);
  }
}
