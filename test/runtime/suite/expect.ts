// The suite also runs in a browser, from a bundle, so it has no test framework.

export function expectSame(actual, expected, what = 'value') {
  const [got, wanted] = [JSON.stringify(actual), JSON.stringify(expected)];
  if (got !== wanted) throw new Error(`${what}: expected ${wanted}, got ${got}`);
}

/** Compares row-major values. A difference may be `relative` times the expected value, plus `absolute`. */
export async function expectValues(tensor, expected, { relative = 0, absolute = 0, what = String(tensor) } = {}) {
  const actual = await tensor.toVec();
  expectSame(actual.length, expected.length, `${what}: count`);
  const wrong = actual.findIndex((value, at) => {
    const wanted = tensor.dtype === 'float32' ? Math.fround(expected[at]) : Number(expected[at]);
    if (!Number.isFinite(wanted)) return !Object.is(value, wanted);
    return !(Math.abs(value - wanted) <= absolute + relative * Math.abs(wanted));
  });
  if (wrong >= 0) throw new Error(`${what}: value ${wrong} is ${actual[wrong]}, not ${expected[wrong]}`);
}

export async function expectFailure(action, type, message) {
  try {
    await action();
  } catch (error) {
    if (error instanceof type && message.test(error.message)) return;
    throw new Error(`expected ${type.name} ${message}, got ${error}`, { cause: error });
  }
  throw new Error(`expected ${type.name} ${message}, but nothing was thrown`);
}

export function tabulate(count, value) {
  return Array.from({ length: count }, (_, at) => value(at));
}
