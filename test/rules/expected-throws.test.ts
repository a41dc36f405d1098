import { describe, it } from 'vitest';
import { expectProgram } from '../support/analyse.js';
import { TF } from '../support/lint.js';

const FAULT = 'tf.zeros([3]).reshape([2, 2])';
const ERROR = ' // error: shape';

const helpers = `export function fails(fn) { try { fn(); } catch { return true; } return false; }
  export const timed = (fn) => { const start = Date.now(); fn(); return Date.now() - start; };`;

function check(code: string, fileName = 'main.js') {
  const source = `${TF}import { fails, timed } from './helpers.js';\n${code.replaceAll('FAULT', FAULT)}`;
  expectProgram(source, { fileName, files: { 'helpers.js': helpers } });
}

describe('a test of bad input', () => {
  it.for([
    '(() => FAULT).should.throw();',
    '(async () => FAULT)().should.be.rejectedWith(Error);',
    'await expectAsync((async () => FAULT)()).toBeRejected();',
    'console.log(fails(() => FAULT));',
    'function bad() { FAULT; } console.log(fails(bad));',
    'const refuses = (fn) => assert.throws(fn); refuses(() => FAULT);',
    "const table = [['a', () => FAULT]]; for (const [name, fn] of table) assert.throws(fn, name.trim());",
    "const table = [{ name: 'a', run() { FAULT; } }]; table.forEach((row) => expect(() => row.run()).toThrow());",
    'const table = { a: () => FAULT }; for (const fn of Object.values(table)) assert.throws(fn);',
    "it.each([['a', () => FAULT]])('%s', (_, fn) => expect(fn).toThrow());",
    'await (async () => FAULT)().then(() => assert.fail(), (error) => assert.ok(error));',
    'const run = async () => FAULT; await Promise.allSettled([run()]);',
    'await Promise.allSettled([1, 2].map(async () => FAULT));',
    "it('logs', () => { try { FAULT; } catch (error) { console.log(error); } });",
    "import 'node:assert'; try { FAULT; } catch (error) { console.log(error); }",
  ])('gets no error: %s', (code) => check(code));

  it('is known by the name of its file', () => check('try { FAULT; } catch (e) { console.log(e); }', 'a.test.js'));

  it.for([
    "it('works', () => { FAULT; });",
    '(() => FAULT).should.not.throw();',
    'timed(() => FAULT);',
    'const table = [() => FAULT]; for (const fn of table) fn();',
    'await Promise.all([(async () => FAULT)()]);',
    'function bad() { FAULT; } fails(bad); bad();',
  ])('is not: %s', (code) => check(code + ERROR));
});

describe('a handler', () => {
  it.for([
    "let layout; try { FAULT; } catch { console.log('falling back'); layout = 'NHWC'; }",
    'export function f() { try { return FAULT; } catch (e) { console.error(e); return { status: 400 }; } }',
    'try { FAULT; } catch (e) { console.warn(e); retry(); }',
    'function probe() { FAULT; } try { probe(); } catch { useOther(); }',
    'export function f() { try { FAULT; } catch (e) { if (e.known) return null; throw e; } }',
    'try { try { FAULT; } catch (e) { console.log(e); throw e; } } catch { useOther(); }',
    '(async () => FAULT)().then(show).catch(useOther);',
  ])('that recovers hides the throw: %s', (code) => check(code));

  it.for([
    'try { FAULT; } catch (e) { /* we expect and assert nothing */ console.error(e); }',
    "try { FAULT; } catch (e) { console.error('did not expect', e); }",
    'try { FAULT; } catch (e) { const text = String(e); output.textContent = text; setLoading(false); }',
    'try { FAULT; } catch (e) { release(); throw e; }',
    'export function f() { const result = (async () => FAULT)(); result.catch(() => {}); return result; }',
    'export function f() { try { FAULT; } catch (e) { return NextResponse.json({ error: e.message }); } }',
    "export function f() { try { FAULT; } catch (e) { return new Response('It failed.'); } }",
    'let isLoading = true; try { FAULT; } catch (e) { console.error(e); isLoading = false; }',
    'try { FAULT; } finally { release(); }',
    'async function main() { FAULT; } main().catch(console.error);',
    'try { try { FAULT; } catch (e) { console.log(e); } } catch { useOther(); }',
    'export function probe() { FAULT; } try { probe(); } catch { useOther(); }',
  ])('that only logs, shows or rethrows does not: %s', (code) => check(code + ERROR));
});
