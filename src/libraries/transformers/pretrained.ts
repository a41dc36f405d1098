import { op, type Op, type Table } from '../../analysis/index.js';
import { freshSize } from '../../shape/index.js';

const TASKS = [
  'AudioClassification',
  'CausalLM',
  'CTC',
  'DepthEstimation',
  'ImageClassification',
  'ImageFeatureExtraction',
  'ImageSegmentation',
  'MaskedLM',
  'ObjectDetection',
  'QuestionAnswering',
  'SemanticSegmentation',
  'Seq2SeqLM',
  'SequenceClassification',
  'TokenClassification',
];

function loader(loaded: Op): Table {
  return {
    from_pretrained: op((call, _name, options) => {
      call.escape(options);
      return call.promise(call.function(loaded, []));
    }),
  };
}

// A model's shapes are in its file. Modelling the call only keeps what is known of its inputs.
const model = op((call) => call.promise(call.unknown('the outputs of a model are described by its file')));

const tokenizer = op(
  (call, text, options) => {
    if (!options.get('return_tensor').or(true).flag()) call.giveUp('the tokenizer gives plain arrays');
    const batch = text.kind === 'string' ? 1 : text.kind === 'array' ? text.length() : freshSize('batch');
    const shape = [batch, freshSize('tokens')];
    return call.record({
      input_ids: call.tensor(shape, 'int64'),
      attention_mask: call.tensor(shape, 'int64'),
      token_type_ids: call.unknown('only some tokenizers give token types'),
    });
  },
  { fallback: 'unknown' },
);

export const pretrained: Table = {
  AutoTokenizer: loader(tokenizer),
  AutoModel: loader(model),
  ...Object.fromEntries(TASKS.map((task) => [`AutoModelFor${task}`, loader(model)])),
};
