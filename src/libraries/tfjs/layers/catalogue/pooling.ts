import type { Dim } from '../dims.js';
import { unary } from '../rule.js';
import { readPerAxis, type RuleReader } from './options.js';
import { formatOf, ones, readFormat, readPadding, sliding } from './spatial.js';

function pooling(count: number, float?: 'demands'): RuleReader {
  return (options, call) => {
    // Only the 1-D layers refuse a pool size with too many numbers.
    const given = options.get('poolSize');
    if (count > 1 && given.kind === 'array' && given.length() !== count) call.giveUp('the pool size is malformed');
    const sizes = readPerAxis(call, options, 'poolSize', count, Array<Dim>(count).fill(2));
    const strides = readPerAxis(call, options, 'strides', count, sizes);
    const windows = { sizes, strides, dilations: ones(count), padding: readPadding(call, options) };
    const { layout, resize } = count === 1 ? formatOf(1, false) : readFormat(options, count);
    return unary({ layout, float, output: (input, use) => resize(input, sliding(windows, use)) });
  };
}

function globalPooling(count: number): RuleReader {
  return (options) => {
    const { layout, channelAxis } = count === 1 ? formatOf(1, false) : readFormat(options, count);
    return unary({ layout, output: (input) => [input[0], input[channelAxis]] });
  };
}

export const poolingLayers = {
  averagePooling1d: pooling(1, 'demands'),
  averagePooling2d: pooling(2, 'demands'),
  averagePooling3d: pooling(3, 'demands'),
  avgPool1d: pooling(1, 'demands'),
  avgPool2d: pooling(2, 'demands'),
  avgPool3d: pooling(3, 'demands'),
  avgPooling1d: pooling(1, 'demands'),
  avgPooling2d: pooling(2, 'demands'),
  avgPooling3d: pooling(3, 'demands'),
  maxPool1d: pooling(1),
  maxPool2d: pooling(2),
  maxPooling1d: pooling(1),
  maxPooling2d: pooling(2),
  maxPooling3d: pooling(3),
  globalAveragePooling1d: globalPooling(1),
  globalAveragePooling2d: globalPooling(2),
  globalMaxPool1d: globalPooling(1),
  globalMaxPool2d: globalPooling(2),
  globalMaxPooling1d: globalPooling(1),
  globalMaxPooling2d: globalPooling(2),
};
