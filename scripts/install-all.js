import { ALL_TOOLS, ensureInstalled } from './install.js';

ensureInstalled(ALL_TOOLS);
