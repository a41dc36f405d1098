import { expect, test } from 'vitest';
import lockfile from '../../package-lock.json' with { type: 'json' };
import manifest from '../../package.json' with { type: 'json' };

const locked = Object.entries(lockfile.packages).slice(1);

test('the lockfile names no registry', () => {
  expect(locked.filter(([, { resolved }]) => resolved)).toEqual([]);
});

test('the typescript-eslint packages are locked at one version, since their types do not mix', () => {
  const versions = locked
    .filter(([name]) => /typescript-eslint(\/[\w-]+)?$/.test(name))
    .map(([, { version }]) => version);
  expect([...new Set(versions)]).toEqual([manifest.devDependencies['typescript-eslint']]);
});

test('each install script is allowed or denied by name, since some download binaries', () => {
  const scripted = locked.filter(([, { hasInstallScript }]) => hasInstallScript);
  const names = scripted.map(([name]) => name.split('node_modules/').at(-1));
  expect(Object.keys(manifest.allowScripts)).toEqual(expect.arrayContaining(names));
});
