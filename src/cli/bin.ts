#!/usr/bin/env node
import module from 'node:module';
import v8 from 'node:v8';
import { main } from './main.js';

// A run ends before inlining pays. Without it, a large run takes a quarter less processor time.
v8.setFlagsFromString('--no-turbo-inlining');
// From Node 22 on, this spares each run the compiling of TypeScript.
(module as { enableCompileCache?(): unknown }).enableCompileCache?.();

const { argv, env, stdout, stderr } = process;

// A reader such as `head` may leave before the report ends.
stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

process.exitCode = await main(argv.slice(2), { cwd: process.cwd(), env, stdout, stderr });
