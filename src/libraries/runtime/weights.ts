import { type Call, type InstanceType, op, type Port } from '../../analysis/index.js';
import { freshSize } from '../../shape/index.js';
import { agreedOn, loadModels, type Models, quoted } from '../common/model-files.js';
import { likelyName, renameRepair } from '../common/model-names.js';

function dtypeOf({ dtype }: Port): string | undefined {
  return dtype && (dtype === 'BOOL' ? 'bool' : /^[IU]/.test(dtype) ? 'int32' : 'float32');
}

/** Whether the call's result has a member read at once, which throws if it is undefined. */
function isDereferenced({ ts, node }: Call): boolean {
  let outer = node;
  while (ts.isNonNullExpression(outer.parent) || ts.isParenthesizedExpression(outer.parent)) outer = outer.parent;
  return ts.isPropertyAccessExpression(outer.parent) && !ts.isOptionalChain(outer.parent);
}

const get = op(
  (call, map, key) => {
    const [models, name] = [map.state(weights) ?? call.giveUp('the file is not known'), key.string()];
    const ports = models.map(({ signature }) => signature.outputs.find((port) => port.name === name));
    if (ports.every((port) => !port) && isDereferenced(call)) {
      const names = models[0]!.signature.outputs.map((port) => port.name);
      const meant = likelyName(name, names);
      call.fail('model', `gives undefined: ${models[0]!.file} has no weight ${quoted(name)}`, {
        operands: [],
        advice: meant && `Did you mean ${quoted(meant)}?`,
        repairs: meant === undefined ? [] : [renameRepair(call, key.node, meant)],
      });
    }
    const port = agreedOn(ports, (one) => one) ?? call.giveUp('the weight is not known');
    return call.tensor(
      port.shape?.map((size) => (typeof size === 'number' ? size : freshSize())),
      dtypeOf(port),
    );
  },
  { fallback: 'unknown', role: 'inert' },
);

/** The `Map` of a file's tensors. */
const weights: InstanceType<NonNullable<Models>> = {
  name: 'Map',
  mutable: true,
  methods: { get, has: op((call) => call.unknown('it is not modelled'), { role: 'inert' }) },
  properties: {},
};

export const loadSafetensors = op(
  (call, bytes) => {
    const file = bytes.contentsOf ?? call.giveUp('the file is not known');
    return call.instance(weights, loadModels(call, file, 'safetensors'));
  },
  { fallback: 'unknown' },
);
