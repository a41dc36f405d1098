// The rules of the bundled runtime, which promotes nothing. The runtime calls them with numbers, the analysis with symbols.
export * from './building.js';
export * from './dtypes.js';
export * from './images.js';
export * from './layers.js';
export * from './layout.js';
export * from './math.js';
export * from './parameters.js';
export * from './pattern.js';
