// How a page names and fetches files.
import {
  type Arg,
  type Call,
  type FileReference,
  type Host,
  type InstanceType,
  op,
  type Op,
  PATH,
  type Table,
  type TextualType,
  type Value,
} from '../analysis/index.js';
import { elementLists } from './element-lists.js';
import { combine, known, pathFunction, resolveUrl } from './paths.js';

type Texts = readonly string[];

function urlPart(part: (url: string) => string): Op {
  return op((call, self) => call.text(self.texts().map(part)), { fallback: 'unknown' });
}

const href = urlPart((url) => url);

export const urlType: TextualType<Texts> = {
  name: 'URL',
  mutable: true,
  texts: (state) => state,
  join: (a, b) => (b.every((text) => a.includes(text)) ? a : undefined),
  // Code that is given a URL reads it.
  weaken: (state) => state,
  methods: { toString: href, toJSON: href },
  properties: { href, pathname: urlPart((url) => url.replace(/^file:\/\/|^[^/]*\/\/[^/]*/, '')) },
  setters: Object.fromEntries(
    ['href', 'pathname', 'host', 'hostname', 'port', 'protocol'].map((name) => [
      name,
      op((call, self) => void call.update(self, urlType, undefined), { mutates: true }),
    ]),
  ),
};

export const newUrl = op((call) => call.instance(urlType, combine(call.args.slice(0, 2), resolveUrl)));

function body(as: Parameters<Call['contents']>[1]): Op {
  return op((call, self) => call.promise(call.contents(self.state(bodyType) ?? call.giveUp('it is not known'), as)));
}

/** A `Response` or a `Blob`. */
const bodyType: InstanceType<FileReference> = {
  name: 'Response',
  join(a, b) {
    if (a.from !== b.from || a.access !== b.access) return undefined;
    return b.paths.every((path) => a.paths.includes(path)) ? a : undefined;
  },
  methods: {
    arrayBuffer: body('ArrayBuffer'),
    bytes: body('Uint8Array'),
    json: body('json'),
    text: body('text'),
    blob: op((call, self) => call.promise(self.value)),
    clone: op((_, self) => self.value),
  },
  properties: {},
};

/** What a request gets, unless it sends something. */
function requested(call: Call, url: Arg, options: Arg): FileReference {
  const isPlain = ['method', 'body', 'baseURL', 'params'].every((name) => options.get(name).kind === 'missing');
  if (!isPlain && call.attempt(() => options.get('method').string().toUpperCase()) !== 'GET') call.giveUp('it posts');
  call.escape(options);
  return call.file(url.texts(), 'fetch');
}

const response = (call: Call, url: Arg, options: Arg): Value => call.instance(bodyType, requested(call, url, options));
const fetch = op((call, url, options) => call.promise(response(call, url, options)));

const stores = op((call) => call.promise(undefined));
const cacheType: InstanceType<true> = {
  name: 'Cache',
  methods: {
    match: op((call, _, url, options) => call.promise({ kind: 'optional', value: response(call, url, options) })),
    add: stores,
    put: stores,
  },
  properties: {},
};

const decoderType: InstanceType<true> = {
  name: 'TextDecoder',
  methods: {
    decode: op((call, _, bytes) => (bytes.contentsOf ? call.contents(bytes.contentsOf, 'text') : call.text([]))),
  },
  properties: {},
};

const RESPONSE_TYPES: Readonly<Record<string, Parameters<Call['contents']>[1]>> = {
  arraybuffer: 'ArrayBuffer',
  json: 'json',
  text: 'text',
};

const axiosGet = op((call, url, options) => {
  const as = RESPONSE_TYPES[options.get('responseType').or('json').string()] ?? call.giveUp('it is not modelled');
  const data = call.contents(requested(call, url, options), as);
  const others = ['status', 'statusText', 'headers', 'config', 'request'].map((name) => [
    name,
    call.unknown('it comes from a server'),
  ]);
  return call.promise(call.record({ ...(Object.fromEntries(others) as Record<string, Value>), data }));
});

/** Whatever is resolved against the page's own address is relative to the page. */
const PAGE = `./${PATH.unknown}`;

const location: Table = {
  origin: known(`${PATH.scheme}//${PATH.host}`),
  protocol: known(PATH.scheme),
  host: known(PATH.host),
  href: known(PAGE),
};

const getURL = pathFunction((path = '') => `${PATH.site}/${path}`);
const extension: Table = { runtime: { getURL }, extension: { getURL } };

export const web: Host = {
  title: 'The web',
  globals: {
    URL: newUrl,
    fetch,
    location,
    document: { ...elementLists, baseURI: known(PAGE), location },
    caches: { open: op((call) => call.promise(call.instance(cacheType, true))) },
    TextDecoder: op((call, encoding) =>
      /^utf-?8$/i.test(encoding.or('utf8').string()) ? call.instance(decoderType, true) : call.giveUp('it is no UTF-8'),
    ),
    chrome: extension,
    browser: extension,
  },
  modules: { 'webextension-polyfill': extension, 'node-fetch': fetch, 'cross-fetch': fetch, axios: { get: axiosGet } },
};
