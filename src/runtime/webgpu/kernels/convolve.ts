import type { Convolution } from '../../backend.js';
import { countOf, type Sizes } from '../../view.js';
import { forEachIndex, type GpuView, type Program } from '../program.js';
import { BLOCK_DEPTH, inTiles, readFour, THIN } from './tiles.js';

function pair(name: string, [y, x]: Sizes): Record<string, number> {
  return { [`${name}Y`]: y!, [`${name}X`]: x! };
}

// Both kernels read the image in place. As a u32, a place in the padding before it is as far outside as one after it.

/** One thread for each value, for a group with few filters, as in a depthwise convolution. */
function directBody(hasBias: boolean): string {
  return /* wgsl */ `
    let plane = index / p.outX / p.outY;
    let own = plane % (p.filters * p.parts);
    let top = index / p.outX % p.outY * p.strideY - p.paddingY;
    let left = index % p.outX * p.strideX - p.paddingX;
    var image = p.xAt + plane / p.filters * p.channels * p.imageY * p.imageX;
    let taps = p.weightAt + own * p.channels * p.windowY * p.windowX;
    var tap = 0u;
    var block = 0.0;
    var total = ${hasBias ? 'bias[p.biasAt + own]' : '0.0'};
    for (var channel = 0u; channel < p.channels; channel++) {
      for (var down = 0u; down < p.windowY; down++) {
        let row = top + down * p.dilationY;
        for (var across = 0u; across < p.windowX; across++) {
          let column = left + across * p.dilationX;
          let inside = (row < p.imageY) & (column < p.imageX);
          block += weight[taps + tap] * select(0.0, x[select(0u, image + row * p.imageX + column, inside)], inside);
          tap++;
          if (tap % ${BLOCK_DEPTH}u == 0u) { total += block; block = 0.0; }
        }
      }
      image += p.imageY * p.imageX;
    }
    out[index] = total + block;`;
}

/** The filters of a group times its windows. */
const PRODUCT = {
  type: 'f32',
  prepare: /* wgsl */ `
    let filters = p.weightAt + (batch % p.parts * p.m + rows) * p.k;
    let image = p.xAt + batch * p.channels * p.imageY * p.imageX;
    let tops = columns / p.outX * p.strideY - p.paddingY;
    let lefts = columns % p.outX * p.strideX - p.paddingX;`,
  readA: `let cells = filters + depth; let values = ${readFour('weight', 'f32', 'cells')};`,
  readB: /* wgsl */ `
    let line = depth / p.windowX;
    let channel = line / p.windowY;
    let ys = tops + (line - channel * p.windowY) * p.dilationY;
    let xs = lefts + (depth - line * p.windowX) * p.dilationX;
    let inside = (ys < vec4u(p.imageY)) & (xs < vec4u(p.imageX));
    let cells = select(vec4u(), image + (channel * p.imageY + ys) * p.imageX + xs, inside);
    let values = select(vec4f(), ${readFour('x', 'f32', 'cells')}, inside);`,
};

export function convolve(
  x: GpuView,
  weight: GpuView,
  bias: GpuView | undefined,
  how: Convolution,
  out: GpuView,
): Program {
  const filters = weight.shape[0]! / how.groups;
  const params = {
    // `groups` already names the workgroups.
    parts: how.groups,
    channels: weight.shape[1]!,
    filters,
    ...pair('image', x.shape.slice(2)),
    ...pair('window', weight.shape.slice(2)),
    ...pair('out', out.shape.slice(2)),
    ...pair('stride', how.stride),
    ...pair('padding', how.padding),
    ...pair('dilation', how.dilation),
  };
  const common = { inputs: { x, weight, ...(bias && { bias }) }, out, params };
  if (filters < THIN) return forEachIndex(countOf(out.shape), { ...common, body: directBody(bias !== undefined) });
  const [k, n] = [countOf(weight.shape.slice(1)), countOf(out.shape.slice(2))];
  const start = bias && { bias: 'bias[p.biasAt + batch % p.parts * p.m + row]' };
  return inTiles({ ...PRODUCT, ...start, batch: x.shape[0]! * how.groups, m: filters, k, n }, common);
}
