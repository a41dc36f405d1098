import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import path from 'node:path';
import readline from 'node:readline';

/** Set TSSERVER to the lib/tsserver.js of another TypeScript to test with that one. */
const TSSERVER = process.env.TSSERVER ?? createRequire(import.meta.url).resolve('typescript/lib/tsserver.js');

export const EDITOR_PLUGIN = { name: 'eslint-plugin-tensor/editor' };

/**
 * A real tsserver process. It logs to tsserver.log in `dir`, if asked. This project's own is told to look for plugins
 * in `dir`; one from a `tsdk` folder there must find them by itself, as in an editor.
 */
export function startServer(dir: string, { log = false, tsdk = undefined as string | undefined } = {}) {
  const logFile = path.join(dir, 'tsserver.log');
  const flags = ['--disableAutomaticTypingAcquisition', ...(tsdk ? [] : ['--pluginProbeLocations', dir])];
  if (log) flags.push('--logVerbosity', 'normal', '--logFile', logFile);
  const script = tsdk ? path.join(dir, tsdk, 'tsserver.js') : TSSERVER;
  const child = spawn(process.execPath, [script, ...flags], { stdio: ['pipe', 'pipe', 'inherit'] });
  const lines = readline.createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let seq = 0;

  async function ask(command: string, args: object) {
    child.stdin.write(`${JSON.stringify({ seq: ++seq, type: 'request', command, arguments: args })}\n`);
    for (;;) {
      const { value, done } = await lines.next();
      if (done) throw new Error(`tsserver ended during ${command}`);
      const reply = value.startsWith('{') ? JSON.parse(value) : {};
      if (reply.request_seq !== seq) continue;
      if (!reply.success) throw new Error(reply.message);
      return reply.body;
    }
  }

  return {
    logFile,
    ask,
    /** Opens a file, with `fileContent` in place of what is saved if that is given. */
    open: (file: string, fileContent?: string) => ask('updateOpen', { openFiles: [{ file, fileContent }] }),
    /** Replaces `length` characters of a line. Lines and offsets count from 1. */
    edit(fileName: string, { line, offset, length = 0 }, newText: string) {
      const textChanges = [{ start: { line, offset }, end: { line, offset: offset + length }, newText }];
      return ask('updateOpen', { changedFiles: [{ fileName, textChanges }] });
    },
    hints: (file: string, start = 0, length = 2 ** 30) => ask('provideInlayHints', { file, start, length }),
    async stop() {
      child.kill();
      await once(child, 'exit');
    },
  };
}
