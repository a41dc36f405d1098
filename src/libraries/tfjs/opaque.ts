export interface OpaqueGroup {
  /** Why these are not modelled, as a sentence. */
  readonly reason: string;
  /** Paths from `tf`; `io.*` is a whole namespace, and `Tensor#bytes` a method. */
  readonly names: readonly string[];
}

/** The functions of tfjs-core that have no model. Their results are unknown, and their arguments escape. */
export const OPAQUE_OPS: readonly OpaqueGroup[] = [
  {
    reason: 'They register code that the library runs later, with arguments of its own.',
    names: [
      'op',
      'registerBackend',
      'registerGradient',
      'registerKernel',
      'copyRegisteredKernels',
      'unregisterGradient',
      'unregisterKernel',
      'getGradient',
      'getKernel',
      'getKernelsForBackend',
      'setPlatform',
      'serialization.*',
    ],
  },
  {
    reason: 'They are tools for writing a backend, and work on its internal records.',
    names: [
      'backend_util.*',
      'broadcast_util.*',
      'device_util.*',
      'gather_util.*',
      'kernel_impls.*',
      'scatter_util.*',
      'slice_util.*',
      'tensor_util.*',
      'sumOutType',
      'upcastType',
    ],
  },
  { reason: 'Their shapes are in the files that they read or write.', names: ['io.*'] },
  { reason: 'Those without a model take no tensor and give none.', names: ['util.*', 'test_util.*'] },
  { reason: "They give a device's raw storage.", names: ['Tensor#bytes', 'Tensor#dataToGPU'] },
];
