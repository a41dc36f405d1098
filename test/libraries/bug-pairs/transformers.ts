export const transformers = {
  'channels-first.ts': `
    import { Tensor, mean } from '@huggingface/transformers';
    function toPlanes(pixels: Float32Array, height: number, width: number): Tensor {
      const image = new Tensor('float32', pixels, [height, width, 3]).unsqueeze(0);
      return image.permute(«2, 0, 1¦0, 3, 1, 2»); // fails here
    }
    console.log(mean(toPlanes(new Float32Array(60).fill(1), 4, 5)).item());`,

  'keys-transposed.js': `
    import { Tensor, matmul } from '@huggingface/transformers';
    const states = (tokens) => new Tensor('float32', Float32Array.from({ length: tokens * 4 }, (_, i) => i), [tokens, 4]);
    async function scores(queries, keys) {
      const turned = keys.transpose(«0, 1¦1, 0»); // fails here
      return matmul(queries, turned);
    }
    console.log((await scores(states(4), states(4))).tolist());`,

  'unpadded-batch.ts': `
    import { Tensor, stack } from '@huggingface/transformers';
    const encode = (ids: number[]) => new Tensor('int64', ids.map(BigInt), [ids.length]);
    const padded = (ids: number[], length: number) => [...ids, ...Array<number>(length - ids.length).fill(0)];
    const sentences = [[101, 7, 8, 9, 102], [101, 5, 102], [101, 6, 6, 102]];
    const batch = stack(sentences.map((ids) => encode(«ids¦padded(ids, 5)»))); // fails here
    console.log(batch.tolist());`,

  'cache-axis.ts': `
    import { Tensor, cat, full } from '@huggingface/transformers';
    const [HEADS, WIDTH] = [2, 4];
    class Cache {
      keys: Tensor;
      constructor(prompt: number) {
        this.keys = full([1, HEADS, prompt, WIDTH], 1);
      }
      append(next: Tensor): void {
        this.keys = cat([this.keys, next], «1¦2»); // fails here
      }
    }
    const cache = new Cache(5);
    cache.append(full([1, HEADS, 1, WIDTH], 2));
    console.log(cache.keys.dims);`,

  'mask-grown.js': `
    import { Tensor, cat, full, ones } from '@huggingface/transformers';
    function extend(inputs) {
      const [batch] = inputs.attention_mask.dims;
      inputs.attention_mask = cat([inputs.attention_mask, «full([batch, 1], 1)¦ones([batch, 1])»], 0); // fails here
      return inputs;
    }
    console.log(extend({ attention_mask: new Tensor('int64', [1n], [1, 1]) }).attention_mask.dims);`,

  'pooled-twice.js': `
    import { full, mean_pooling, ones } from '@huggingface/transformers';
    const embed = async (tokens) => ({ last_hidden_state: full([1, tokens, 8], 0.5) });
    async function sentence(tokens) {
      const { last_hidden_state } = await embed(tokens);
      return mean_pooling(last_hidden_state«[0]¦», ones([1, tokens])).normalize(2, -1); // fails here
    }
    console.log((await sentence(3)).dims);`,

  'normalized-row.ts': `
    import { Tensor } from '@huggingface/transformers';
    const pooled = new Tensor('float32', [3, 4, 6, 8], [2, 2]);
    for (const row of pooled) {
      console.log(row.normalize(«¦2, -1»).tolist()); // fails here
    }`,

  'divided-by-count.js': `
    import { Tensor } from '@huggingface/transformers';
    function average(states, mask) {
      const count = mask.to('float32').sum();
      return states.sum(1).div(count«¦.item()»); // fails here
    }
    console.log(average(new Tensor('float32', [1, 3], [1, 2, 1]), new Tensor('int64', [1, 1], [1, 2])).tolist());`,

  'batched-in-place.js': `
    import { RawImage, interpolate_4d } from '@huggingface/transformers';
    const image = new RawImage(new Uint8ClampedArray(4 * 4 * 3), 4, 4, 3);
    const pixels = image.toTensor().to('float32');
    const enlarge = (tensor) => interpolate_4d(tensor.«unsqueeze_¦unsqueeze»(0), { size: [8, 8] });
    await enlarge(pixels);
    console.log(RawImage.fromTensor(pixels.to('uint8')).size); // fails here`,

  'pixels-scaled.ts': `
    import { RawImage } from '@huggingface/transformers';
    function rescale(image: RawImage) {
      return image.toTensor()«¦.to('float32')».div_(255).unsqueeze(0); // fails here
    }
    console.log(rescale(new RawImage(new Uint8ClampedArray(3).fill(51), 1, 1, 3)).data[0]);`,

  'canvas-image.js': `
    import { RawImage } from '@huggingface/transformers';
    const capture = (width, height) => ({ data: new Uint8ClampedArray(width * height * 4).map((_, i) => i), width, height });
    function toImage(frame) {
      return new RawImage(frame.data, frame.width, frame.height, «3¦4»); // fails here
    }
    console.log(toImage(capture(2, 2)).grayscale().data);`,

  'matte.ts': `
    import { RawImage, Tensor, full } from '@huggingface/transformers';
    const segment = async (): Promise<{ output: Tensor }> => ({ output: full([1, 1, 6, 6], 0.5) });
    const { output } = await segment();
    const matte = RawImage.fromTensor(output«¦[0]».mul(255).to('uint8')); // fails here
    console.log(matte.size);`,

  'stereo-mixed.js': `
    import { Tensor } from '@huggingface/transformers';
    function mono(left, right) {
      const [a, b] = [left, right].map((channel) => new Tensor('float32', channel, [channel.length]));
      return «a.add(b)¦a.map((sample, i) => sample + b.data[i])».div(2); // fails here
    }
    console.log(mono(Float32Array.of(1, 0), Float32Array.of(0, 1)).tolist());`,

  'last-token.ts': `
    import { Tensor, softmax } from '@huggingface/transformers';
    function probabilities(logits: Tensor) {
      const last = logits.slice(0, -1, null);
      return softmax(last«¦.data» as Float32Array); // fails here
    }
    console.log(probabilities(new Tensor('float32', [1, 2, 3, 3], [1, 2, 2])));`,

  'stored-vectors.js': `
    import { cos_sim, full } from '@huggingface/transformers';
    const index = [{ id: 'a', vector: new Float32Array(«768¦384»).fill(1) }];
    const query = full([1, 384], 1);
    console.log(index.map(({ vector }) => cos_sim(query.data, vector))); // fails here`,
};
