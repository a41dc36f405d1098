export { analyse } from './analyse.js';
export type * from './contract/call.js';
export type * from './contract/finding.js';
export * from './contract/library.js';
export type * from './contract/repair.js';
export type * from './contract/result.js';
export { libraryOfSpecifier } from './program/specifiers.js';
export { isOpen, OpenShape, type TensorShape } from './values/open-shape.js';
export type { Value } from './values/value.js';
