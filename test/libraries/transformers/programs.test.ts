import * as hf from '@huggingface/transformers';
import { describe, expect, it } from 'vitest';
import { expectProgram } from '../../support/analyse.js';
import { imports } from './subject.js';

const run = (code: string) => new Function('hf', `return ${code};`)(hf);
const matrix = (dtype = 'float32') => `new hf.Tensor('${dtype}', [200, 100, 3, 150, 5, 6], [2, 3])`;
const column = `new hf.Tensor('float32', [1, 2], [2, 1])`;

// Each row: code that does not throw, what it really gives, and the kind of fault.
const SILENT: [string, unknown, string][] = [
  [`${column}.squeeze(-1).dims`, [2, 1], 'silent'],
  [`${column}.squeeze_([-1]).dims`, [2, 1], 'silent'],
  [`${column}.squeeze(2).dims`, [2, 1], 'silent'],
  [`${matrix()}.flatten(5).dims`, [2, 3, 1], 'axis'],
  [`${matrix()}.flatten(1, 0).dims`, [2, 1, 3], 'axis'],
  [`${matrix()}.transpose(0, 1).dims`, [2, 3], 'axis'],
  [`${column}.unsqueeze(0).transpose(1, 2).tolist()`, [[0], [0]], 'axis'],
  [`${matrix()}.mean([1]).tolist()`, [expect.closeTo(66.67, 1), expect.closeTo(83.33, 1)], 'axis'],
  [`${column}.view(2).slice(0, 2).dims`, [], 'silent'],
  [`${column}.gt(hf.full([2, 1], 0)).tolist()`, [[0], [0]], 'rank'],
  [`${column}.add([2]).tolist()`, [[12], [22]], 'rank'],
  [`${matrix('uint8')}.div(255).tolist()[0]`, [0, 0, 0], 'silent'],
  [`${matrix('int16')}.mul(1 / 32768).tolist()[0]`, [0, 0, 0], 'silent'],
  [`${matrix('uint8')}.div(127.5).tolist()[0]`, [1, 0, 0], 'silent'],
  [`${matrix('uint8')}.mul(1 / 255).tolist()[0]`, [0, 0, 0], 'silent'],
  [`${matrix('int32')}.add(0.5).tolist()[0]`, [200, 100, 3], 'silent'],
  [`${matrix('uint8')}.mean(0).tolist()`, [47, 52, 4], 'silent'],
  [`${matrix('uint8')}.min(0).tolist()`, [0, 0, 0], 'dtype'],
  [`${matrix('int32')}.normalize().tolist()[0]`, [0, 0, 0], 'silent'],
  [`hf.cat([${column}.to('int32'), hf.full([1, 1], 0.5)]).tolist()`, [[1], [2], [0]], 'silent'],
  [`hf.cat([${matrix()}, ${column}]).tolist()[2]`, [1, 2, 0], 'shape'],
  [`hf.cat([hf.rand([1, 3]), hf.rand([3])]).dims`, [4, 3], 'rank'],
  [`hf.stack([${matrix()}, ${column}]).tolist()[1][0]`, [1, 2, 0], 'shape'],
  [`hf.layer_norm(${matrix()}, [768]).dims`, [2, 3], 'silent'],
  [`hf.interpolate(hf.rand([2, 3, 4, 4]), [2, 2]).dims`, [3, 2, 2], 'silent'],
  [`hf.mean_pooling(hf.rand([2, 3, 4]), hf.ones([2, 5])).dims`, [2, 4], 'shape'],
  [`hf.mean_pooling(hf.rand([2, 3, 4]), hf.ones([3, 2])).dims`, [2, 4], 'shape'],
  [`hf.dot([1, 2], [1, 2, 3])`, 5, 'silent'],
  [`hf.dot(${column}, ${column})`, 0, 'dtype'],
  [`new hf.RawImage(new Uint8Array(16), 2, 2, 3).data.length`, 16, 'shape'],
  [`${column}.dims = [3]`, [3], 'shape'],
  [`${column}.shape`, undefined, 'operator'],
];

describe('silent failures', () => {
  it.each(SILENT)('%s does not throw', (code, result) => expect(run(code)).toEqual(result));

  it('are reported as silent', () =>
    expectProgram([imports, ...SILENT.map(([code, , kind]) => `${code}; // error: ${kind} silently`)].join('\n')));

  it('are found on tensors of unknown shape', () =>
    expectProgram(`${imports}
      export function head(logits: hf.Tensor, mask: hf.Tensor) {
        logits.squeeze(-1); // error: silent negative axis
        logits.transpose(1, 2); // error: axis does not swap
        logits.transpose(0, 1); // error: axis does not swap
        logits.mul(mask); // error: rank only a number
        logits.sum([0, 1]); // error: axis one axis
        logits.argmax(-1); // error: axis takes no axis
        logits.view([1, -1]); // error: shape separate arguments
        logits.reshape([1, -1]); // error: operator Use view
        hf.softmax(logits); // error: dtype Pass its data
        logits[0][1] > 0.5; // error: operator
      }
    `));

  it('are found on an argument that only its type shows to be a tensor', () =>
    expectProgram(`${imports}
      declare const embed: (text: string) => Promise<hf.Tensor>;
      declare const either: () => hf.Tensor | number;
      hf.cos_sim(await embed('a'), await embed('b')); // error: dtype Pass its data
      hf.dot([1, 2], await embed('b')); // error: dtype Pass its data
      hf.softmax(await embed('a')); // error: dtype Pass its data
      new hf.Tensor('float32', await embed('a'), [2]); // error: dtype Pass its data
      hf.rand([2]).add(await embed('a')); // error: rank only a number
      hf.rand([2]).sub(await embed('a')); // error: rank only a number
      hf.rand([2]).mul(await embed('a')); // error: rank only a number
      hf.rand([2]).div(await embed('a')); // error: rank only a number
      hf.rand([2]).mul(either());
      hf.cos_sim((await embed('a')).data, (await embed('b')).data);
    `));
});

describe('working code', () => {
  it('may rely on what the library lets pass', () =>
    expectProgram(`${imports}
      const kept = hf.rand([2, 3]).squeeze(0); // shape: [2, 3]
      const clamped = hf.rand([2, 3]).slice(null, [1, 9]); // shape: [2, 2]
      const darker = ${matrix('uint8')}.mul(0.5); // shape: [2, 3] uint8
      const halves = ${matrix('int32')}.div(2); // shape: [2, 3] int32
      const halved = ${matrix('int32')}.mul(0.5); // shape: [2, 3] int32
      const blended = ${matrix('int32')}.mul(200).div(255); // shape: [2, 3] int32
      const topBits = ${matrix('uint8')}.div(128); // shape: [2, 3] uint8
      const cache = hf.cat([hf.full([1, 4, 0, 8], 0), hf.rand([1, 4, 3, 8])], 2); // shape: [1, 4, 3, 8]
      export const reorder = (x: hf.Tensor, order: number[]) => x.transpose(...order);
      reorder(kept, [0, 1]);
      export const flat = (x: hf.Tensor) => (x.reshape ? x.reshape([-1]) : (x.reshape?.([-1]) ?? x.view(-1)));
    `));

  it('sees a change in place through every alias, and not through a view', () =>
    expectProgram(`${imports}
      const t = hf.rand([2, 3]);
      const [alias, converted, scaled, view] = [{ t }, t.to('float32'), t.mul_(2), t.view(6)];
      t.unsqueeze_(0);
      const a = alias.t; // shape: [1, 2, 3]
      const b = converted; // shape: [1, 2, 3]
      scaled.dims = [3, 2];
      const c = t; // shape: [3, 2]
      [t].forEach((item) => item.flatten_());
      const d = t; // shape: [6]
      view.unsqueeze_(1);
      const e = t; // shape: [6]
    `));

  it('forgets a shape that may have changed', () =>
    expectProgram(`${imports}
      declare function prepare(x: hf.Tensor): void;
      export function uncertain(axis: number, rows: number[], x: hf.Tensor) {
        const [a, b, c] = [hf.rand([3]), hf.rand([3]), hf.rand([rows.length, 3])];
        a.unsqueeze_(axis);
        prepare(b);
        c.squeeze_(0);
        a.mean(1), b.mean(1), c.permute(0);
        x.mean(0).unsqueeze_(0).unsqueeze_(0).mean(1);
      }
    `));

  it('forgets a shape whose dims are edited', () =>
    expectProgram(`${imports}
      const t = hf.rand([3]);
      t.dims.unshift(1);
      t.mean(1);
    `));

  it('sees an image converted in place', () =>
    expectProgram(`${imports}
      const image = await (await hf.RawImage.read('cat.png')).resize(32, 16);
      image.rgb();
      const pixels = image.toTensor(); // shape: [3, 16, 32] uint8
      new hf.Tensor('uint8', image.data, [16, 32, 4]); // error: shape
      image.channels = 4;
      new hf.Tensor('uint8', image.data, [16, 32, 4]);
    `));

  it('knows the tensors of a tokenizer, and keeps them through a model', () => {
    const model = { type: 'WordPiece', vocab: { '[UNK]': 0, a: 1 }, unk_token: '[UNK]' };
    const parts = { normalizer: null, pre_tokenizer: null, post_processor: null, decoder: null, added_tokens: [] };
    const { input_ids, attention_mask } = new hf.PreTrainedTokenizer({ model, ...parts }, {})(['a', 'b']);
    for (const { dims, type } of [input_ids, attention_mask]) expect([dims, type]).toEqual([[2, 1], 'int64']);

    expectProgram(`${imports}
      const tokenizer = await hf.AutoTokenizer.from_pretrained('bert');
      const model = await hf.AutoModel.from_pretrained('bert');
      const inputs = tokenizer(['a', 'b'], { padding: true });
      const { last_hidden_state } = await model(inputs);
      inputs.attention_mask.mul(0.5); // error: dtype bigints
      inputs.input_ids.sum(2); // error: axis
      hf.mean_pooling(last_hidden_state, inputs.attention_mask);
      tokenizer('a', { return_tensor: false }).input_ids.length;
    `);
  });

  it('knows the older package', () =>
    expectProgram(`import { Tensor } from '@xenova/transformers';
      const t = new Tensor('float32', [1, 2], [2, 1]);
      t.squeeze(-1); // error: silent
      t.data = new Float32Array(3);
      t.dims = [3];
      const replaced = t; // shape: [3]
    `));
});
