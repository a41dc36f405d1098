import { type Arg, type Call, type InstanceType, type Op, op } from '../../../../analysis/index.js';
import { fail, formatShape, multiply, neverDivisible, type Size } from '../../../../shape/index.js';
import { conflicts, type Dim, type Dims, isSize } from '../dims.js';
import { type LayerRule, requireLayout, requirePinned, type Use } from '../rule.js';
import { readCount, type RuleReader, withBias } from './options.js';
import { readFormat, readKernel, sliding } from './spatial.js';

interface Cell {
  /** The width of each state. The first is that of the output too. */
  readonly states: readonly Size[];
  readonly weights?: LayerRule['weights'];
}

type CellReader = (options: Arg, call: Call) => Cell;

const cellType: InstanceType<Cell> = { name: 'RNNCell', methods: {}, properties: {} };

function gatedCell(gates: number, stateCount: number): CellReader {
  return (options, call) => {
    const units = readCount(call, options, 'units');
    const width = multiply(units, gates);
    const kernels = (input: Dims): Dims[] => [
      [input.at(-1), width],
      [units, width],
    ];
    return { states: Array<Size>(stateCount).fill(units), weights: withBias(call, options, kernels, () => width) };
  };
}

const [simpleCell, gruCell, lstmCell] = [gatedCell(1, 1), gatedCell(3, 1), gatedCell(4, 2)];

function stackCells(cells: Arg, call: Call): Cell {
  const stack = cells
    .asList()
    .items()
    .map((cell) => cell.state(cellType) ?? call.giveUp('the cell is not built in'));
  return { states: stack.toReversed().flatMap((cell) => cell.states) };
}

function requireStates(given: readonly Dims[], widths: readonly Size[], use: Use): void {
  if (given.length === 0 || !(use.real || use.first)) return;
  const text = `needs initial states of the widths ${formatShape(widths)}`;
  if (given.length !== widths.length) fail('shape', text);
  for (const [index, state] of given.entries()) {
    // An LSTM's second state is only multiplied elementwise, so it may stretch.
    const stretches = use.real && index > 0 && !(conflicts(state.at(-1), 1) && conflicts(widths[index], 1));
    if (!stretches && conflicts(state.at(-1), widths[index])) fail('shape', text);
  }
}

/** A model cuts its input into batches, each of which must have the size of the states that the layer keeps. */
function requireStatefulBatch(batch: Dim, { first, real, builtFor }: Use): void {
  if (first && batch === null) fail('shape', 'is stateful, so it needs a fixed batch size (batchInputShape)');
  const kept = builtFor?.[0]?.[0];
  if (real && isSize(batch) && typeof kept === 'number' && neverDivisible(batch, kept)) {
    fail('shape', `is stateful, so it needs batches of exactly ${kept}`);
  }
}

function readReturns(options: Arg): { sequences: boolean; state: boolean } {
  return { sequences: options.get('returnSequences').flag(), state: options.get('returnState').flag() };
}

function recurrent(readCell: CellReader): RuleReader {
  return (options, call) => {
    const [{ states, weights }, returns] = [readCell(options, call), readReturns(options)];
    const stateful = call.attempt(() => options.get('stateful').flag());
    return {
      weights,
      recurrent: true,
      float: 'casts',
      outputs([input = [], ...initial], use) {
        requireLayout(input, ['batch', 'steps', 'features']);
        requirePinned(input, [2], use);
        if (stateful) requireStatefulBatch(input[0], use);
        requireStates(initial, states, use);
        const [batch, steps] = input;
        const output = returns.sequences ? [batch, steps, states[0]] : [batch, states[0]];
        return [output, ...(returns.state ? states.map((width) => [batch, width]) : [])];
      },
    };
  };
}

const convLstm2d: RuleReader = (options, call) => {
  const [kernel, filters] = [readKernel(call, options, 2), readCount(call, options, 'filters')];
  const [{ layout, channelAxis, resize }, returns] = [readFormat(options, 2), readReturns(options)];
  return {
    recurrent: true,
    float: 'demands',
    outputs([input = []], use) {
      requireLayout(input, layout.toSpliced(1, 0, 'steps'));
      requirePinned(input, use.first ? [channelAxis + 1] : [2, 3, 4], use);
      const state = resize(input.toSpliced(1, 1), sliding(kernel, use), { size: filters });
      return [returns.sequences ? state.toSpliced(1, 0, input[1]) : state, ...(returns.state ? [state, state] : [])];
    },
  };
};

export const recurrentLayers = {
  simpleRNN: recurrent(simpleCell),
  gru: recurrent(gruCell),
  lstm: recurrent(lstmCell),
  rnn: recurrent((options, call) => stackCells(options.get('cell'), call)),
  convLstm2d,
};

function cellOp(read: CellReader): Op {
  return op((call, options) => call.instance(cellType, read(options, call)), { fallback: 'unknown' });
}

export const cells = {
  simpleRNNCell: cellOp(simpleCell),
  gruCell: cellOp(gruCell),
  lstmCell: cellOp(lstmCell),
  stackedRNNCells: cellOp((options, call) => stackCells(options.get('cells'), call)),
};
