import { it } from 'vitest';
import { expectJs } from './support.js';

it('sees writes to a list that may be another, through either name', () => {
  expectJs(`
    export function main(flag) {
      const first = [1, 2], second = [3, 4], either = flag ? first : second;
      either.pop();
      first.push(5);
      tf.zeros([either.length]); // shape: [?]
    }
  `);
});

it('keeps what a write through an alias leaves alone', () => {
  expectJs(`
    export function main(flag) {
      const small = { width: 3, steps: 1 }, large = { width: 3, steps: 1 };
      (flag ? small : large).steps = 9;
      tf.zeros([small.width, small.steps]); // shape: [3, ?]
    }
  `);
});

it('sees a write through an alias to a field that unknown code may write in the other object', () => {
  expectJs(`
    export function main(flag, host) {
      const live = { size: 1 }, fixed = { size: 3 };
      host.keep(() => live.size++);
      (flag ? live : fixed).size = 2;
      tf.zeros([fixed.size]); // shape: [?]
    }
  `);
});

it('reads each item of a destructured list after the writes before it', () => {
  expectJs(`
    const sizes = [1, 2];
    let last;
    [sizes[1], last] = sizes;
    tf.zeros([last]); // shape: [1]
  `);
});

it('allows that an optional call on a list is not made', () => {
  expectJs(`
    export function main(flag) {
      const sizes = [1, 2];
      (flag ? sizes : undefined)?.pop();
      tf.zeros([sizes.length]); // shape: [?]
    }
  `);
});

it('follows an object that one iteration makes and the next hands out', () => {
  expectJs(`
    export function main(count, host) {
      const sizes = [1, 2];
      let holder = { sizes: [3, 4] };
      for (let i = 0; i < count; i++) {
        tf.zeros([sizes.length]); // shape: [?]
        host.change(holder);
        holder = { sizes };
      }
    }
  `);
});
