// The CPU device's kernels, in AssemblyScript. `npm run build:wasm` embeds them in ../wasm.generated.ts.
export { convolve } from './convolve';
export { map, sequence } from './map';
export { matmul } from './matmul';
export { allocate, bind, constant, free } from './memory';
export { normalize, softmax } from './normalize';
export { Op } from './ops';
export { argmax, cumsum, reduce } from './reduce';
export { gather, topk } from './select';
