import { describe, expect, it } from 'vitest';
import { lint, run, suggested, TF } from '../support/lint.js';

const js = { fileName: 'main.js' };

describe('an option that the library does not have', () => {
  it.each([
    ['stride: 2', 'strides: 2'],
    ['Strides: 2', 'strides: 2'],
    ['dilation_rate: 2', 'dilationRate: 2'],
    ["paddnig: 'same'", "padding: 'same'"],
    ['stride', 'strides: stride'],
  ])('is named, and ignored by the real layer: %s', async (given, meant) => {
    const program = (option: string) =>
      `${TF}const stride = 2;\nconst layer = tf.layers.conv2d({ filters: 1, kernelSize: 3, ${option} });\nconsole.log(layer.apply(tf.ones([1, 9, 9, 1])).shape);`;
    const [message] = lint(program(given), js);
    expect(message).toMatchObject({ ruleId: 'tensor/no-silent-failure', underlined: given.split(':')[0] });
    expect(message.suggestions[0].output).toBe(program(meant));
    expect(await run(program(given))).toEqual(await run(program('')));
  });

  it('is named where the right one is required', () => {
    const code = `${TF}tf.layers.dense({ numUnits: 4, activation: 'relu' });`;
    expect(lint(code, js)[0].message).toBe(
      'dense needs the option units. It has no option numUnits: did you mean units?',
    );
    expect(suggested(code, js)).toEqual(["tf.layers.dense({ units: 4, activation: 'relu' });"]);
  });

  it('is not one that the analysis has no use for, or that stands beside the right one', () => {
    const code = `${TF}tf.layers.dense({ units: 4, unit: 'kg', activation: 'relu', kernelInitializer: 'ones' });`;
    expect(lint(code, js)).toEqual([]);
  });
});
