import type { Arg, Call, Literal, Value } from '../../../analysis/index.js';
import { broadcast, differs, type Shape, unify } from '../../../shape/index.js';
import { castRepair } from '../../common/repairs.js';
import { conflicts, formatDims, toShape } from './dims.js';
import { type Fed, feed, placeOf, type Port } from './feeding.js';
import type { Flow, Symbolic } from './graph.js';
import { feedInputs, runModel } from './running.js';
import type { ModelState, Training } from './state.js';

const SPARSE = 'sparseCategoricalCrossentropy';
const CATEGORICAL = 'categoricalCrossentropy';
const CUSTOM = 'custom';

/** The `compile` method's part in later checks. */
export function readTraining(call: Call, outputs: readonly Symbolic[], options: Arg): Training {
  const [loss, metrics] = [options.get('loss'), options.get('metrics')];
  if (loss.kind === 'array' && differs(loss.length(), outputs.length)) {
    call.fail('shape', `needs one loss for each output of the model, which has ${outputs.length}`, { operands: [] });
  }
  const lossOf = ({ name }: Symbolic, index: number): string | undefined => {
    const own = loss.kind === 'array' ? loss.items()[index] : loss.kind === 'object' && name ? loss.get(name) : loss;
    return own?.kind === 'function' ? CUSTOM : own?.string();
  };
  const listed = ['missing', 'string', 'function', 'array'].includes(metrics.kind);
  return {
    losses: outputs.map((output, index) => call.attempt(() => lossOf(output, index))),
    metrics: listed ? call.attempt(() => metrics.or([]).asList().items().length) : undefined,
  };
}

const ONE_HOT = `For class numbers, apply oneHot to them or use ${SPARSE}.`;

/** Whether targets have one value for each example, where the output has a score for each class. */
function holdsClassNumbers(targets: Shape, rank: number): boolean {
  return targets.length === rank - 1 || (targets.length === rank && targets.at(-1) === 1);
}

function adviseOnTargets(output: Symbolic, loss: string | undefined, targets: Shape): string | undefined {
  const [rank, classes] = [output.shape!.length, output.shape!.at(-1)];
  if (loss === CATEGORICAL && holdsClassNumbers(targets, rank) && classes !== 1) return ONE_HOT;
  if (loss === SPARSE && targets.length === rank && !conflicts(classes, targets.at(-1))) {
    return `For one-hot targets, use ${CATEGORICAL}.`;
  }
  const keptAxes = targets.length < rank && rank > 2 && targets.length <= 2;
  return keptAxes ? 'The output keeps axes of the input; a flatten or pooling layer would drop them.' : undefined;
}

function targetPort(call: Call, output: Symbolic, loss: string | undefined): Port {
  const layer = output.source?.step.layer;
  const from = layer ? `the ${layer.title} ${placeOf(call, layer.node)}` : 'the model';
  return {
    role: 'target',
    name: output.name,
    // A loss that is not known may be the sparse one, which takes a single class number on the last axis.
    shape: loss === undefined || loss === SPARSE ? output.shape?.with(-1, loss ? 1 : undefined) : output.shape,
    origin: loss === SPARSE ? `class numbers for ${from}` : `the output of ${from}`,
    advise: (targets) => adviseOnTargets(output, loss, targets),
  };
}

function checkLoss(call: Call, loss: string | undefined, { arg, shape }: Fed, output: Flow): void {
  const classes = output.shape?.at(-1);
  if (loss === undefined && conflicts(shape.at(-1), 1) && conflicts(shape.at(-1), classes)) {
    call.fail('shape', `needs targets that match the model's output, ${formatDims(output.shape!)}`, {
      operands: [arg],
    });
  }
  if ((loss === CATEGORICAL && shape.at(-1) === 1) || (loss === SPARSE && classes === 1)) {
    call.fail('shape', `needs two or more classes on the last axis for ${loss}`, {
      operands: [arg],
      advice: classes === 1 ? 'For a single probability, use binaryCrossentropy.' : ONE_HOT,
    });
  }
  checkLossOperands(call, loss, { arg, shape }, output);
}

/** Only `fit` refuses class numbers. From a dataset they are broadcast against the scores, if they fit at all. */
export function requireOneHot(call: Call, loss: string | undefined, { arg, shape }: Fed, output: Flow): void {
  const scores = output.shape;
  if (loss !== CATEGORICAL || !scores || scores.at(-1) === 1 || !holdsClassNumbers(shape, scores.length)) return;
  const text = `needs one-hot targets of shape ${formatDims(scores)} for ${loss}`;
  if (shape.at(-1) !== 1) call.fail('shape', text, { operands: [arg], advice: ONE_HOT });
  call.report('silent', text, { operands: [arg], advice: `It does not throw, and trains on nonsense. ${ONE_HOT}` });
}

/** Whether a loss is known to compare targets and predictions value by value. */
export function isElementwise(loss: string | undefined): boolean {
  return loss !== undefined && loss !== CUSTOM && loss !== SPARSE;
}

/** What the loss function itself refuses. */
export function checkLossOperands(call: Call, loss: string | undefined, { arg, shape }: Fed, output: Flow): void {
  if (loss === SPARSE && (arg.dtype ?? 'float32') !== 'float32') {
    call.fail('dtype', `needs float32 targets for ${loss}`, {
      operands: [arg],
      advice: 'This loss refuses any other dtype, even for class numbers.',
      repairs: [castRepair(call, arg, 'float32')],
    });
  }
  // Sizes that the model leaves free first meet in the loss.
  if (!isElementwise(loss) || !output.shape) return;
  const predictions = output.shape;
  call.amend(
    () => broadcast(shape, toShape(predictions)),
    () => ({ text: `needs targets that match the model's output, ${formatDims(predictions)}`, operands: [arg] }),
  );
}

export function requireSameCount(call: Call, tensors: readonly (Fed | undefined)[]): void {
  const [first, ...others] = tensors.filter((fed) => fed !== undefined);
  for (const other of others) {
    call.amend(
      () =>
        unify(
          first!.shape[0]!,
          other.shape[0]!,
          call.facts,
          () => 'needs the same number of examples (axis 0) in its inputs and targets',
        ),
      () => ({ operands: [first!.arg, other.arg] }),
    );
  }
}

/** The checks that `fit`, `trainOnBatch` and `evaluate` share. */
export function checkExamples(call: Call, state: ModelState, x: Arg, y: Arg): void {
  const { outputs = [], training, file } = state;
  const inputs = feedInputs(call, state, x);
  const ports = outputs.map((output, index) => ({ ...targetPort(call, output, training?.losses[index]), file }));
  const targets = ports.length > 0 ? feed(call, y, ports) : [];
  requireSameCount(call, [...inputs, ...targets]);
  for (const [index, output] of runModel(call, state, inputs).entries()) {
    const target = targets[index];
    if (target) checkLoss(call, training?.losses[index], target, output);
  }
}

export function fit(call: Call, state: ModelState, x: Arg, y: Arg, options: Arg): void {
  checkExamples(call, state, x, y);
  const validation = options.get('validationData');
  if (validation.kind !== 'array') return;
  const [inputs, targets, ...others] = validation.items();
  if (inputs && (!targets || others.length > 0)) {
    call.fail('shape', 'needs validationData to be a pair, [inputs, targets]', { operands: [] });
  }
  if (inputs && targets) checkExamples(call, state, inputs, targets);
}

/** What `evaluate` gives: a scalar for each loss and metric. */
export function scores(call: Call, { training }: ModelState): Value | Literal {
  if (training?.metrics === undefined) call.giveUp('the metrics of the model are not known');
  const outputs = training.losses.length;
  const count = outputs * (training.metrics + (outputs > 1 ? 2 : 1));
  const score = (): Value => call.tensor([], 'float32');
  return count === 1 ? score() : Array.from({ length: count }, score);
}
