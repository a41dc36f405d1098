#!/usr/bin/env node
import { main } from './main.js';

const { argv, env, stdout, stderr } = process;

// A reader such as `head` may leave before the report ends.
stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

process.exitCode = await main(argv.slice(2), { cwd: process.cwd(), env, stdout, stderr });
