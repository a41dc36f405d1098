import { op, type Op } from '../../analysis/index.js';
import { USUAL_METHODS } from '../common/operator-repairs.js';
import { nativeOperator, type NativeOperatorOptions } from '../common/operators.js';
import { traitsAt } from './source.js';

const OPS_BY_OPERATOR = { ...USUAL_METHODS, '%': 'mod', '**': 'pow' };

const spelledWith = (methods: NativeOperatorOptions['methods']): Op =>
  nativeOperator({
    methods,
    functions: Object.fromEntries(Object.entries(OPS_BY_OPERATOR).map(([symbol, name]) => [symbol, [name]])),
    readNumber: '.dataSync()[0]',
    indexAdvice: 'Use gather() or slice(), or read its values back with arraySync() or dataSync().',
    indexRewrite: (_call, { node }) => node && { kind: 'chain', node, text: '.arraySync()' },
  });

const [withMethods, withFunctions] = [spelledWith(OPS_BY_OPERATOR), spelledWith({})];

/** Its repair is a method only where tensors are known to have methods. */
export const operator = op(
  (call, left, right) => (traitsAt(call).chainsOps ? withMethods : withFunctions).model(call, left, right),
  withMethods.options,
);
