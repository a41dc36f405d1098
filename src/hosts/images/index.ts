// The sizes that pictures get from a program's surroundings.
import type { Host } from '../../analysis/index.js';
import { canvasGlobals, canvasMethods, createElement, nodeCanvas } from './canvas.js';
import { jimp } from './jimp.js';
import { lookups, newImage } from './markup.js';
import { elementReferences } from './references.js';
import { sharp } from './sharp.js';

export const images: Host = {
  title: 'Images',
  globals: { ...canvasGlobals, Image: newImage, Jimp: jimp, document: { ...lookups, createElement } },
  references: elementReferences,
  methods: canvasMethods,
  modules: { canvas: nodeCanvas, '@napi-rs/canvas': nodeCanvas, jimp, sharp },
};
