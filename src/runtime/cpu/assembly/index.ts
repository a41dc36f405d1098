// The CPU device's kernels, in AssemblyScript. `npm run build:wasm` embeds them in ../wasm.generated.ts.
export { gather, map, sequence } from './map';
export { matmul } from './matmul';
export { allocate, bind, constant, free } from './memory';
export { layerNorm, softmax } from './normalize';
export { Op } from './ops';
export { argmax, reduce } from './reduce';
