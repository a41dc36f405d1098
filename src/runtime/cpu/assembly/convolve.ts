import { addProduct, copyRun, loadFour } from './lanes';
import { multiplyBlocks } from './matmul';
import { A_DEPTHS, A_LINES, B_DEPTHS, B_LINES, listOffsets, MAX_DEPTH, setNested, setStrided } from './pack';

// The windows of an image are the columns of a product's B. They are never written out whole: `pack` reads them in place.

const TAP_OFFSETS = memory.data(<i32>MAX_DEPTH * 4, 16);
/** A tile has four runs of four pixels. With fewer filters than this in a group, it is faster than a product. */
const FEW_FILTERS: usize = 4;

/** Copies planes into the middle of larger ones, whose margins stay zero. */
function copyInside(x: usize, planes: usize, height: usize, width: usize, to: usize, pitch: usize, area: usize): void {
  for (; planes > 0; planes--, to += area) {
    for (let row: usize = 0; row < height; row++, x += width * 4) inline.always(copyRun(x, 4, width, to + row * pitch));
  }
}

/**
 * For each run of four pixels in a plane of the result, lists the offset of its first window and its own.
 * A row's last run may overlap the one before, and the plane's last is repeated to fill its tile. Gives the list's end.
 */
function listRuns(height: usize, width: usize, rowStep: usize, step: usize, list: usize): usize {
  const count = height * ((width + 3) / 4);
  for (let row: usize = 0; row < height; row++) {
    for (let next: usize = 0; next < width; next += 4, list += 8) {
      const column = min(next, width - 4);
      store<usize>(list, row * rowStep + column * step);
      store<usize>(list, (row * width + column) * 4, 4);
    }
  }
  for (let at = count; at % 4 != 0; at++, list += 8) store<u64>(list, load<u64>(list - 8));
  return list;
}

function filterRuns(
  image: usize,
  step: usize,
  filter: usize,
  taps: usize,
  bias: f32,
  runs: usize,
  end: usize,
  out: usize,
): void {
  for (; runs < end; runs += 32) {
    const a = image + load<usize>(runs);
    const b = image + load<usize>(runs, 8);
    const c = image + load<usize>(runs, 16);
    const d = image + load<usize>(runs, 24);
    let first = f32x4.splat(bias),
      second = first,
      third = first,
      fourth = first;
    let tap: usize = 0;
    do {
      const factor = v128.load32_splat(filter + tap);
      const at = load<usize>(tap, TAP_OFFSETS);
      first = addProduct<f32>(first, factor, inline.always(loadFour(a + at, step)));
      second = addProduct<f32>(second, factor, inline.always(loadFour(b + at, step)));
      third = addProduct<f32>(third, factor, inline.always(loadFour(c + at, step)));
      fourth = addProduct<f32>(fourth, factor, inline.always(loadFour(d + at, step)));
      tap += 4;
    } while (tap != taps * 4);
    v128.store(out + load<usize>(runs, 4), first);
    v128.store(out + load<usize>(runs, 12), second);
    v128.store(out + load<usize>(runs, 20), third);
    v128.store(out + load<usize>(runs, 28), fourth);
  }
}

/** The commonest strides each get a loop of their own. */
function filterPlane(
  image: usize,
  step: usize,
  filter: usize,
  taps: usize,
  bias: f32,
  runs: usize,
  end: usize,
  out: usize,
): void {
  if (step == 4) inline.always(filterRuns(image, 4, filter, taps, bias, runs, end, out));
  else if (step == 8) inline.always(filterRuns(image, 8, filter, taps, bias, runs, end, out));
  else filterRuns(image, step, filter, taps, bias, runs, end, out);
}

/**
 * `channels` and `filters` are those of one group, and `bias` may be 0.
 * `padded` has room for a group's padded planes, or is 0 if there is no padding. `runs` has room for `listRuns`.
 */
export function convolve(
  x: usize,
  weight: usize,
  bias: usize,
  out: usize,
  padded: usize,
  runs: usize,
  batch: usize,
  groups: usize,
  channels: usize,
  filters: usize,
  height: usize,
  width: usize,
  windowHeight: usize,
  windowWidth: usize,
  outHeight: usize,
  outWidth: usize,
  strideY: usize,
  strideX: usize,
  paddingY: usize,
  paddingX: usize,
  dilationY: usize,
  dilationX: usize,
): void {
  const pitch = (width + 2 * paddingX) * 4;
  const area = (height + 2 * paddingY) * pitch;
  const taps = channels * windowHeight * windowWidth;
  const pixels = outHeight * outWidth;
  setStrided(A_LINES, taps * 4);
  setStrided(A_DEPTHS, 4);
  setNested(B_LINES, 0, outHeight, strideY * pitch, outWidth, strideX * 4);
  setNested(B_DEPTHS, area, windowHeight, dilationY * pitch, windowWidth, dilationX * 4);
  if (windowHeight * windowWidth == 1) setStrided(B_DEPTHS, area);
  const direct = filters < FEW_FILTERS && outWidth >= 4 && taps <= MAX_DEPTH;
  const runsEnd = direct ? listRuns(outHeight, outWidth, strideY * pitch, strideX * 4, runs) : 0;
  if (direct) listOffsets(B_DEPTHS, 0, taps, TAP_OFFSETS);
  if (padded) memory.fill(padded, 0, channels * area);

  for (let at: usize = 0; at < batch * groups; at++, x += channels * height * width * 4, out += filters * pixels * 4) {
    if (padded) copyInside(x, channels, height, width, padded + paddingY * pitch + paddingX * 4, pitch, area);
    const image = padded ? padded : x;
    const weights = weight + (at % groups) * filters * taps * 4;
    const biases = bias ? bias + (at % groups) * filters * 4 : 0;
    if (!direct) multiplyBlocks<f32>(weights, image, biases, filters, taps, pixels, out);
    for (let filter: usize = 0; direct && filter < filters; filter++) {
      const start = bias ? load<f32>(biases + filter * 4) : <f32>0;
      filterPlane(
        image,
        strideX * 4,
        weights + filter * taps * 4,
        taps,
        start,
        runs,
        runsEnd,
        out + filter * pixels * 4,
      );
    }
  }
}
