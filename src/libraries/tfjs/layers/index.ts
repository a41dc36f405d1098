import type { Table } from '../../../analysis/index.js';

export const layersApi: Table = {};
