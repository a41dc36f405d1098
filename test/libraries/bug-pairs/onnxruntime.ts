export const onnxruntime = {
  'canvas-pixels.js': `
    import * as ort from 'onnxruntime-web';
    const SIZE = 8;
    const grab = () => ({ width: SIZE, height: SIZE, data: new Uint8ClampedArray(SIZE * SIZE * 4).fill(9) });
    function preprocess({ data, width, height }) {
      const planes = new Float32Array(«data.length¦3 * width * height»);
      for (let i = 0; i < width * height; i++) {
        for (let c = 0; c < 3; c++) planes[c * width * height + i] = data[i * 4 + c] / 255;
      }
      return new ort.Tensor('float32', planes, [1, 3, height, width]); // fails here
    }
    console.log(preprocess(grab()).dims);`,

  'planes-pushed.js': `
    const ort = require('onnxruntime-web');
    function toInput(pixels, side) {
      const [red, green, blue] = [[], [], []];
      for (let i = 0; i < pixels.length; i += 4) {
        red.push(pixels[i] / 255);
        green.push(pixels[i + 1] / 255);
        blue.push(pixels[i + 2] / 255);
      }
      const planar = «[red, green, blue]¦[...red, ...green, ...blue]»;
      return new ort.Tensor('float32', planar, [1, 3, side, side]); // fails here
    }
    console.log(toInput(new Uint8Array(32 * 32 * 4), 32).dims);`,

  'resized-constant.ts': `
    import { Tensor } from 'onnxruntime-web';
    interface Frame { pixels: Uint8Array; width: number; height: number }
    const INPUT_SHAPE = [1, 3, 64, 64];
    function resize(frame: Frame, width: number, height: number): Frame {
      return { pixels: new Uint8Array(width * height * 3).fill(frame.pixels[0]), width, height };
    }
    function feed(frame: Frame): Tensor {
      const { pixels } = resize(frame, «64, 48¦64, 64»);
      return new Tensor('float32', Float32Array.from(pixels, (p) => p / 255), INPUT_SHAPE); // fails here
    }
    console.log(feed({ pixels: new Uint8Array(12), width: 2, height: 2 }).dims);`,

  'token-ids-int32.ts': `
    import * as ort from 'onnxruntime-web';
    class Tokenizer {
      encode(text: string): «Int32Array¦BigInt64Array» {
        return «Int32Array.from(text.split(' ').map((word) => word.length))¦BigInt64Array.from(text.split(' ').map((word) => BigInt(word.length)))»;
      }
    }
    function feeds(tokenizer: Tokenizer, text: string) {
      const ids = tokenizer.encode(text);
      return { input_ids: new ort.Tensor('int64', ids, [1, ids.length]) }; // fails here
    }
    console.log(feeds(new Tokenizer(), 'a small test').input_ids.dims);`,

  'special-tokens.ts': `
    import { Tensor } from 'onnxruntime-web';
    const [CLS, SEP] = [101, 102];
    export function feeds(words: number[]) {
      const ids = [CLS, ...words, SEP];
      const mask = new BigInt64Array(«words¦ids».length).fill(1n);
      return {
        input_ids: new Tensor('int64', BigInt64Array.from(ids.map(BigInt)), [1, ids.length]),
        attention_mask: new Tensor('int64', mask, [1, ids.length]), // fails here
      };
    }
    console.log(feeds('a b c'.split(' ').map((word) => word.length)).attention_mask.dims);`,

  'bigints-for-int32.js': `
    import { Tensor } from 'onnxruntime-web';
    const positions = (count) => Array.from({ length: count }, (_, i) => «BigInt(i)¦i»);
    function step(count) {
      return new Tensor('int32', positions(count), [1, count]); // fails here
    }
    console.log(step(5).dims);`,

  'empty-cache.ts': `
    import * as ort from 'onnxruntime-web';
    class Decoder {
      private feeds: Record<string, ort.Tensor> = {};
      constructor(private readonly config: { layers: number; heads: number; hidden: number }) {}
      reset(): void {
        const { layers, heads, hidden } = this.config;
        const dims = [1, heads, «1¦0», hidden / heads];
        for (let i = 0; i < layers; ++i) {
          this.feeds['past.' + i] = new ort.Tensor('float32', [], dims); // fails here
        }
        console.log(Object.keys(this.feeds));
      }
    }
    new Decoder({ layers: 12, heads: 4, hidden: 32 }).reset();`,

  'voice-state.js': `
    import * as ort from 'onnxruntime-web';
    const zeros = (count) => Array(count).fill(0);
    class Detector {
      constructor() {
        this.rate = new ort.Tensor('int64', [16000n], []);
        this.state = new ort.Tensor('float32', zeros(2 * «64¦128»), [2, 1, 128]); // fails here
      }
    }
    console.log(new Detector().state.dims);`,

  'audio-context.ts': `
    import { Tensor } from 'onnxruntime-web';
    const [WINDOW, CONTEXT] = [512, 64];
    function frame(context: Float32Array, samples: Float32Array): Tensor {
      const joined = new Float32Array(context.length + samples.length);
      joined.set(context);
      joined.set(samples, context.length);
      return new Tensor('float32', joined, [1, «WINDOW¦CONTEXT + WINDOW»]); // fails here
    }
    const audio = new Float32Array(16000);
    console.log(frame(new Float32Array(CONTEXT), audio.subarray(0, WINDOW)).dims);`,

  'pcm-bytes.js': `
    import { Tensor } from 'onnxruntime-web';
    function decode(chunk) {
      const samples = new Int16Array(chunk.buffer);
      return «samples.map((s) => s / 32768)¦Float32Array.from(samples, (s) => s / 32768)»;
    }
    const wave = decode(new Uint8Array(320));
    console.log(new Tensor('float32', wave, [1, wave.length]).dims); // fails here`,

  'bytes-as-floats.ts': `
    import { Tensor } from 'onnxruntime-web';
    const stored = Buffer.alloc(4 * 256);
    const style = new Float32Array(«stored¦stored.buffer, stored.byteOffset, 256»);
    console.log(new Tensor('float32', style, [1, 256]).dims); // fails here`,

  'reshape-hole.js': `
    import { Tensor } from 'onnxruntime-web';
    async function detect() {
      return { boxes: new Tensor(new Float32Array(84 * 10), [1, 84, 10]) };
    }
    const { boxes } = await detect();
    console.log(boxes.reshape([84, «-1¦boxes.dims[2]»]).dims); // fails here`,

  'scaled-output.js': `
    import { Tensor } from 'onnxruntime-web';
    const predict = () => new Tensor('float32', [0.25], [1, 1]);
    const percent = (score) => (score * 100).toFixed(1); // fails here
    console.log(percent(predict()«¦.data[0]»));`,
};
