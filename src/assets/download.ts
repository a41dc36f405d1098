// Reads the signature of a remote model. Only `tensor-lint signatures --write` comes here.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Signature } from '../analysis/index.js';
import { pagedBytes, Unreadable, withFileBytes } from './bytes.js';
import { readSignature } from './formats/index.js';

const MB = 2 ** 20;

export interface DownloadLimits {
  /** For one model, with all its requests. */
  readonly seconds: number;
  /** For a server that sends nothing. */
  readonly idleSeconds: number;
  readonly bytes: number;
}

export const DOWNLOAD_LIMITS: DownloadLimits = { seconds: 300, idleSeconds: 30, bytes: 1024 * MB };

const PAGE_SIZE = 2 ** 16;
/** Small weights lie close together, so a request that follows on from the last one asks for twice as much. */
const MAX_PAGES_AT_ONCE = 32;

class MissingPage extends Error {
  constructor(readonly index: number) {
    super('a page is yet to be fetched');
  }
}

class Download {
  private readonly url: URL;
  private readonly headers: Record<string, string> = { 'accept-encoding': 'identity' };
  private readonly controller = new AbortController();
  private readonly timers: [whole: NodeJS.Timeout, idle: NodeJS.Timeout];
  private received = 0;

  constructor(
    url: string,
    private readonly limits: DownloadLimits,
    private readonly onProgress: (bytes: number) => void,
  ) {
    if (!URL.canParse(url)) throw new Unreadable('is not a valid URL');
    this.url = new URL(url);
    const { username, password } = this.url;
    if (username || password) {
      const pair = `${decodeURIComponent(username)}:${decodeURIComponent(password)}`;
      this.headers.authorization = `Basic ${Buffer.from(pair).toString('base64')}`;
      this.url.username = this.url.password = '';
    }
    const stopAfter = (seconds: number, why: string): NodeJS.Timeout =>
      setTimeout(
        () => this.controller.abort(new Unreadable(`${why} ${seconds} s, which is the limit`)),
        seconds * 1000,
      );
    this.timers = [stopAfter(limits.seconds, 'took longer than'), stopAfter(limits.idleSeconds, 'sent nothing for')];
  }

  close(): void {
    this.timers.forEach(clearTimeout);
    this.controller.abort();
  }

  private async request(start: number, length: number): Promise<Response> {
    const headers = { ...this.headers, range: `bytes=${start}-${start + length - 1}` };
    const response = await fetch(this.url, { headers, signal: this.controller.signal });
    if (!response.ok) throw new Unreadable(`gave the status ${response.status}`);
    return response;
  }

  private requireRoomFor(bytes: number): void {
    if (bytes > this.limits.bytes)
      throw new Unreadable(`needs more than ${this.limits.bytes / MB} MB, which is the limit`);
  }

  private async receive({ body }: Response, take: (chunk: Uint8Array) => void): Promise<void> {
    for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
      this.timers[1].refresh();
      this.requireRoomFor((this.received += chunk.length));
      take(chunk);
      this.onProgress(this.received);
    }
  }

  /** For a server that ignores ranges. */
  private async readWhole(response: Response): Promise<Signature> {
    this.requireRoomFor(Number(response.headers.get('content-length')));
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tensor-lint-'));
    const file = path.join(folder, 'model');
    try {
      fs.writeFileSync(file, '');
      await this.receive(response, (chunk) => fs.appendFileSync(file, chunk));
      return withFileBytes(file, readSignature);
    } finally {
      fs.rmSync(folder, { recursive: true, force: true });
    }
  }

  /** The readers do not wait, so one is run again whenever it has come to a page that is yet to be fetched. */
  async read(): Promise<Signature> {
    const pages = new Map<number, Uint8Array>();
    const pageAt = (index: number): Uint8Array => {
      if (!pages.has(index)) throw new MissingPage(index);
      return pages.get(index)!;
    };
    let version: string | undefined;
    for (let first = 0, count = 1; ;) {
      const response = await this.request(first * PAGE_SIZE, count * PAGE_SIZE);
      if (response.status !== 206) return this.readWhole(response);
      const [, start, size] = /^bytes (\d+)-\d+\/(\d+)$/.exec(response.headers.get('content-range') ?? '') ?? [];
      if (Number(start) !== first * PAGE_SIZE) throw new Unreadable('gave another range than it was asked for');
      const current = `${size} ${response.headers.get('etag')}`;
      if ((version ??= current) !== current) throw new Unreadable('changed while it was being read');
      const chunks: Uint8Array[] = [];
      await this.receive(response, (chunk) => void chunks.push(chunk));
      const bytes = Buffer.concat(chunks);
      for (let page = 0; page < count; page++)
        pages.set(first + page, bytes.subarray(page * PAGE_SIZE, (page + 1) * PAGE_SIZE));
      try {
        return readSignature(pagedBytes(Number(size), PAGE_SIZE, pageAt));
      } catch (missing) {
        if (!(missing instanceof MissingPage)) throw missing;
        count = missing.index === first + count ? Math.min(2 * count, MAX_PAGES_AT_ONCE) : 1;
        first = missing.index;
      }
    }
  }
}

/** It throws `Unreadable`, whose message holds no part of the URL. */
export async function downloadSignature(
  url: string,
  onProgress: (bytes: number) => void,
  limits: DownloadLimits = DOWNLOAD_LIMITS,
): Promise<Signature> {
  let download: Download | undefined;
  try {
    download = new Download(url, limits, onProgress);
    return await download.read();
  } catch (error) {
    if (error instanceof Unreadable) throw error;
    const { code } = ((error as Error).cause ?? error) as { code?: unknown };
    throw new Unreadable(`could not be fetched${typeof code === 'string' ? ` (${code})` : ''}`);
  } finally {
    download?.close();
  }
}
