import { type InstanceType, op, type Ops } from '../../../analysis/index.js';
import { freshSize } from '../../../shape/index.js';
import { NO_TENSOR } from '../builders.js';
import { datasets } from '../layers/dataset.js';
import { inert } from './engine.js';

const webcamType: InstanceType<true> = {
  name: 'WebcamIterator',
  methods: {
    // A frame is int32 unless it has to be resized, which depends on the camera.
    capture: op((call) => call.promise(call.tensor([freshSize('height'), freshSize('width'), 3])), NO_TENSOR),
    stop: inert,
  },
  properties: {},
};

export const data = {
  ...datasets,
  webcam: op((call, video) => {
    call.escape(video);
    return call.promise(call.instance(webcamType, true));
  }, NO_TENSOR),
} satisfies Ops;
