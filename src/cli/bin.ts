#!/usr/bin/env node
import module from 'node:module';
import { main } from './main.js';

// From Node 22 on, this spares each run the compiling of TypeScript.
(module as { enableCompileCache?(): unknown }).enableCompileCache?.();

const { argv, env, stdout, stderr } = process;

// A reader such as `head` may leave before the report ends.
stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

process.exitCode = await main(argv.slice(2), { cwd: process.cwd(), env, stdout, stderr });
