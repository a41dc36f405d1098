import { Cache, Decoder } from '../../../fixtures/models/runtime/decoder.js';
import { MobileNet } from '../../../fixtures/models/runtime/mobilenet.js';
import layers from '../../../fixtures/vectors/pytorch-layers.json' with { type: 'json' };
import recorded from '../../../fixtures/vectors/pytorch-models.json' with { type: 'json' };
import { loadSafetensors, Tensor } from '../../../src/runtime/index.js';
import { expectSame, expectValues } from './expect.js';
import { readWeights } from './files.js';

const load = async (name, device) => loadSafetensors(await readWeights(name), { device });
const loadDecoder = async (device) => new Decoder(await load('decoder', device), recorded.decoder.config);
const TOLERANCE = { absolute: 1e-4 };

export const models = {
  async 'loads each dtype of a safetensors file as PyTorch reads it, wherever its bytes start'(device) {
    const file = new Uint8Array(await readWeights('dtypes'));
    for (const offset of [0, 3]) {
      const bytes = Uint8Array.of(...Array(offset).fill(0), ...file).subarray(offset);
      const tensors = loadSafetensors(bytes, { device });
      bytes.fill(0);
      expectSame([...tensors.keys()].sort(), Object.keys(layers.weights).sort());
      for (const [name, { shape, dtype, data }] of Object.entries(layers.weights)) {
        const tensor = tensors.get(name);
        expectSame([tensor.shape, tensor.dtype, tensor.device === device], [shape, dtype, true], name);
        await expectValues(tensor, data.map(Number), { what: name });
      }
    }
  },

  async "gives PyTorch's logits from the decoder, however the tokens are shared between steps"(device) {
    const decoder = await loadDecoder(device);
    const ids = Tensor.from(recorded.decoder.ids, { dtype: 'int32', device });
    for (const steps of [[9], [4, 1, 3, 1]]) {
      using cache = new Cache();
      for (const step of ids.split(steps, 1)) {
        const logits = decoder.forward(step, cache);
        await expectValues(logits, recorded.decoder.logits[cache.length - 1], TOLERANCE);
      }
    }
  },

  async "samples PyTorch's tokens from the decoder, and leaves nothing behind"(device) {
    const decoder = await loadDecoder(device);
    const { prompt, draws, tokens, ...options } = recorded.decoder.sampling;
    const [before, sampled] = [device.bytesInUse, []];
    const random = () => draws[sampled.length];
    for await (const token of decoder.generate(prompt, tokens.length, { ...options, random })) sampled.push(token);
    expectSame([sampled, device.bytesInUse <= before], [tokens, true]);
  },

  async "gives PyTorch's logits from the MobileNet"(device) {
    const { shape, pixels, logits } = recorded.mobilenet;
    const network = new MobileNet(await load('mobilenet', device));
    await expectValues(network.forward(Tensor.fromVec(pixels, shape, { device }).div(16)), logits, TOLERANCE);
  },
};
