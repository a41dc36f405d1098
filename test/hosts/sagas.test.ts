import { it } from 'vitest';
import { expectJs } from '../analysis/support.js';

const EFFECTS = "import { apply, call } from 'redux-saga/effects';";

it('runs what a saga calls to its end, and gives the result', () => {
  expectJs(`${EFFECTS}
    class Net {
      constructor() { this.w = tf.ones([3, 2]); }
      *run(x) { yield tf.nextFrame(); return x.matMul(this.w); }
    }
    function* input(width) { yield tf.nextFrame(); return tf.ones([1, width]); }
    export function* main() {
      const net = new Net();
      const y = yield apply(net, net.run, [yield call(input, 3)]); // shape: [1, 2]
      const z = yield call([net, net.run], yield call(input, 4)); // error: shape
    }
  `);
});

it('takes it that a saga may change what it is given', () => {
  expectJs(`${EFFECTS}
    const sizes = [2];
    function* grow(list) { list.push(3); }
    export function* main() { yield call(grow, sizes); }
    export const use = () => tf.ones(sizes).sum(1);
  `);
});
