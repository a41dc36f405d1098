// Where a loader's argument leads: a URL, or one of the handlers of `tf.io`.
import {
  type Arg,
  type Call,
  type FileReference,
  type InstanceType,
  type ModelFormat,
  op,
  type Op,
  PATH,
  type Repair,
} from '../../../analysis/index.js';
import { loadModels, type LoadOptions, type Models, sourceOf } from '../../common/model-files.js';
import { suggestion } from '../../common/repairs.js';

const handlerType: InstanceType<FileReference> = { name: 'IOHandler', methods: {}, properties: {} };

function handler(access: FileReference['access']): Op {
  return op(
    (call, source, options) => {
      // A function of the user's may fetch anything.
      const isPlain = source.contentsOf !== undefined || options.get('fetchFunc').kind === 'missing';
      if (!source.contentsOf) call.escape(options);
      return call.instance(handlerType, isPlain ? sourceOf(call, source, access) : undefined);
    },
    { fallback: 'unknown' },
  );
}

export const io = { http: handler('fetch'), browserHTTPRequest: handler('fetch') };
export const nodeIo = { ...io, fileSystem: handler('open') };
/** What `@tensorflow/tfjs-react-native` adds. */
export const reactNative = { bundleResourceIO: handler('fetch') };

export function fileOf(call: Call, source: Arg, options: Arg): FileReference {
  const isHub = call.attempt(() => options.get('fromTFHub').flag());
  const hasOwnFetch = options.get('fetchFunc').kind === 'function';
  const file = source.state(handlerType) ?? sourceOf(call, source, 'fetch');
  if (hasOwnFetch) return call.file([PATH.unknown], 'fetch');
  if (isHub !== true) return file;
  const paths = source.texts().map((url) => `${url.replace(/\/$/, '')}/model.json?tfjs-format=file`);
  return call.file(paths, 'fetch');
}

const LOADERS: Partial<Record<ModelFormat, string>> = { graph: 'loadGraphModel', layers: 'loadLayersModel' };

function switchLoader(call: Call, format: ModelFormat): (Repair | undefined)[] {
  const { ts, node } = call;
  const loader = LOADERS[format];
  const text = loader && call.nameInScope([loader]);
  const callee = ts.isCallExpression(node) ? node.expression : undefined;
  return [suggestion(`Use ${loader}.`, text && callee ? { kind: 'replace', node: callee, text } : undefined)];
}

/** The models that a loader of TensorFlow.js may get. */
export function loadFrom(
  call: Call,
  source: Arg,
  options: Arg,
  format: ModelFormat,
  more: Omit<LoadOptions, 'repairsFor'> = {},
): Models {
  const file = fileOf(call, source, options);
  for (const arg of [source, options]) call.escape(arg);
  return loadModels(call, file, format, { repairsFor: (actual) => switchLoader(call, actual), ...more });
}
