import { type InstanceType, op, type Table } from '../../analysis/index.js';

// A model's shapes are in its file. Modelling `run` only keeps what is known of its feeds.
const session: InstanceType<undefined> = {
  name: 'InferenceSession',
  methods: {
    run: op((call) => call.promise(call.unknown('the outputs of a model are described by its file'))),
  },
  properties: {},
};

export const InferenceSession: Table = {
  create: op((call) => call.promise(call.instance(session, undefined))),
};
