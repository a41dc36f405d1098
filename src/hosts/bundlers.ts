// What bundlers make of imported files, and where they say that the site is.
import { type Call, type Host, op, PATH, type Value } from '../analysis/index.js';
import { modulePath } from './node.js';
import { known } from './paths.js';

const BINARY = /\.(onnx|ort|tflite|safetensors)$/;

/** Whether an import gives a namespace, in which what a file stands for is called `default`. */
function givesNamespace({ ts, node: { parent } }: Call): boolean {
  if (ts.isCallExpression(parent)) return parent.expression.kind === ts.SyntaxKind.ImportKeyword;
  const bindings = ts.isImportDeclaration(parent) ? parent.importClause?.namedBindings : undefined;
  return bindings !== undefined && ts.isNamespaceImport(bindings);
}

function importedFile(call: Call, specifier: string): Value {
  const [, prefix, name = '', query] = /^(url:)?([^?]*)(?:\?(.*))?$/s.exec(specifier)!;
  const path = modulePath(call, name);
  if (prefix || query === 'url' || (!query && BINARY.test(name))) return call.text([path]);
  if (query === 'raw') return call.contents(call.file([path], 'fetch'), 'text');
  return !query && name.endsWith('.json') ? call.jsonModule(call.file([path], 'fetch')) : call.giveUp('it is no asset');
}

const imports = op((call, specifier) => {
  const value = importedFile(call, specifier.string());
  if (!givesNamespace(call)) return value;
  // TypeScript may compile `import * as` to a plain `require`, which gives a list itself.
  const json = call.arg(value);
  if (json.kind === 'array' && !call.ts.isCallExpression(call.node.parent))
    call.giveUp('its form depends on the compiler');
  const fields = json.kind === 'object' ? json.keys().map((key) => [key, json.get(key).value] as const) : [];
  return call.record({ ...Object.fromEntries(fields), default: value });
});

const site = known(PATH.site);
const siteFolder = known(`${PATH.site}/`);

/** Expo's `Asset`, whose address is that of the file which was required. */
function asset(call: Call, module: Value): Value {
  const others = ['name', 'type', 'hash', 'downloaded'].map((name) => [name, call.unknown('it is not known')] as const);
  const localUri = { kind: 'optional', value: module } as const;
  return call.record({
    ...Object.fromEntries(others),
    uri: module,
    localUri,
    downloadAsync: call.unknown('it is a method'),
  });
}

export const bundlers: Host = {
  title: 'Bundlers',
  imports,
  globals: {
    process: { env: { PUBLIC_URL: site, NEXT_PUBLIC_BASE_PATH: site } },
    'import.meta': { env: { BASE_URL: siteFolder } },
    __webpack_public_path__: siteFolder,
  },
  modules: {
    '$app/paths': { base: site, assets: site },
    'expo-asset': {
      Asset: {
        fromModule: op((call, module) => asset(call, module.value)),
        loadAsync: op((call, modules) =>
          call.promise(
            modules
              .asList()
              .items()
              .map(({ value }) => asset(call, value)),
          ),
        ),
      },
    },
  },
};
