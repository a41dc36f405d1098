type Parameters = Readonly<Record<string, readonly string[]>>;

function taking<const Name extends string>(parameters: string[], ...names: Name[]): Record<Name, string[]> {
  return Object.fromEntries(names.map((name) => [name, parameters])) as Record<Name, string[]>;
}

// What each op takes. Other libraries take more, such as `keepdim`, and ignoring that would give a plausible, wrong result.

export const METHOD_PARAMETERS = {
  ...taking(['other'], 'add', 'sub', 'mul', 'div', 'pow', 'minimum', 'maximum', 'matmul'),
  ...taking(['other'], 'equal', 'notEqual', 'greater', 'greaterEqual', 'less', 'lessEqual'),
  ...taking([], 'neg', 'abs', 'relu', 'exp', 'log', 'sqrt', 'sin', 'cos', 'tanh', 'sigmoid', 'silu'),
  ...taking([], 'float', 'int', 'bool', 'sum', 'mean', 'max', 'min', 'toVec', 'toArray', 'toScalar'),
  ...taking(['axis'], 'sumDim', 'meanDim', 'maxDim', 'minDim', 'argmax', 'softmax', 'logSoftmax', 'cumsum'),
  ...taking(['axis'], 'unsqueeze', 'squeeze'),
  ...taking(['shape'], 'reshape', 'expand'),
  ...taking(['diagonal'], 'tril', 'triu'),
  ...taking(['indices', 'axis'], 'indexSelect', 'gather'),
  gelu: ['options'],
  clamp: ['min', 'max'],
  maskFill: ['mask', 'value'],
  where: ['whenTrue', 'whenFalse'],
  topk: ['k', 'axis'],
  expectShape: ['pattern'],
  unsqueezeTo: ['rank'],
  transpose: ['a', 'b'],
  permute: ['axes'],
  narrow: ['axis', 'start', 'length'],
  split: ['sizes', 'axis'],
  pad: ['widths', 'value'],
  to: ['device'],
} satisfies Parameters;

export const STATIC_PARAMETERS = {
  ...taking(['data', 'shape', 'options'], 'fromVec', 'fromSlice'),
  ...taking(['shape', 'options'], 'zeros', 'ones', 'randn'),
  ...taking(['tensors', 'axis'], 'cat', 'stack'),
  from: ['data', 'options'],
  full: ['shape', 'value', 'options'],
  arange: ['start', 'end', 'options'],
  zerosLike: ['tensor', 'options'],
} satisfies Parameters;

export const FUNCTION_PARAMETERS = {
  ...taking(['x', 'weight', 'bias', 'options'], 'conv1d', 'conv2d', 'convTranspose2d'),
  ...taking(['x', 'options'], 'maxPool2d', 'avgPool2d', 'interpolate'),
  ...taking(['x', 'gamma', 'beta', 'options'], 'layerNorm', 'groupNorm'),
  linear: ['x', 'weight', 'bias'],
  rmsNorm: ['x', 'gamma', 'options'],
  batchNorm: ['x', 'mean', 'variance', 'gamma', 'beta', 'options'],
  attention: ['q', 'k', 'v', 'options'],
  loadSafetensors: ['bytes', 'options'],
} satisfies Parameters;

/** Why the op `name` refuses a further argument. It follows the op's name. */
export function wordExtraArgument(name: string, parameters: readonly string[]): string {
  if (parameters.length > 0) return `takes only (${parameters.join(', ')})`;
  return `takes no arguments${`${name}Dim` in METHOD_PARAMETERS ? `; ${name}Dim reduces one axis` : ''}`;
}
