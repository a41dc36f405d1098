import type { Host } from '../analysis/index.js';

export const testing: Host = {
  title: 'Test frameworks',
  mocks: ['vi.mock', 'vi.doMock', 'jest.mock', 'jest.doMock', 'jest.unstable_mockModule', 'mock.module'],
  throws: {
    testModules: [
      ...['assert', 'assert/strict', 'test', 'bun:test', 'jsr:@std/assert', '@std/assert', 'uvu', 'uvu/assert'],
      ...['vitest', '@jest/globals', 'mocha', 'chai', 'should', 'expect', 'jasmine', 'ava', 'tap', 'tape', 'qunit'],
      ...['supertest', '@playwright/test'],
    ],
    testFiles: [/[._-](test|spec)\.\w+$/, /\/__tests__\//],
    testCases: ['describe', 'it', 'test', 'suite', 'specify', 'describeWithFlags'],
    expectations: [
      /^(?!doesNot|not|rethrow)\w*(throws?(Async)?|rejects)$/i,
      /^(toThrow\w*|toBeRejected\w*|rejected(With)?|raises)$/,
      /^(expect|assert|should|must)(?!No)\w*(Error|Throw|Fail|Reject)\w*$/,
    ],
    negations: ['not'],
    failures: ['fail', 'unreachable'],
  },
};
