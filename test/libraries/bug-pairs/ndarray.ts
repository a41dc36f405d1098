export const ndarray = {
  'rgb-as-rgba.ts': `
    import ndarray from 'ndarray';
    function decode(width: number, height: number) {
      return { data: new Uint8Array(width * height * 3).fill(7), width, height };
    }
    const { data, width, height } = decode(4, 3);
    const image = ndarray(data, [height, width, «4¦3»]); // fails here
    console.log(image.get(height - 1, width - 1, 0));`,

  'planes-written.js': `
    const ndarray = require('ndarray');
    function toPlanes(image) {
      const [height, width] = image.shape;
      const planes = ndarray(new Float32Array(3 * height * width), [1, 3, height, width]);
      for (let y = 0; y < height; y++)
        for (let x = 0; x < width; x++)
          for (let c = 0; c < 3; c++) planes.set(«¦0, »c, y, x, image.get(y, x, c) / 255); // fails here
      return planes;
    }
    console.log(toPlanes(ndarray(new Uint8Array(16).fill(255), [2, 2, 4])).data);`,

  'channel-picked.ts': `
    import ndarray, { type NdArray } from 'ndarray';
    class Picture {
      private readonly cells: NdArray<Uint8Array>;
      constructor(readonly width: number, readonly height: number) {
        this.cells = ndarray(new Uint8Array(width * height * 4), [width, height, 4]);
      }
      paintAlpha(x: number, y: number): Uint8Array {
        const alpha = this.cells.pick(null, null, 3);
        alpha.set(x, y, «3, ¦»255); // fails here
        return this.cells.data;
      }
    }
    console.log(new Picture(1, 1).paintAlpha(0, 0));`,

  'rows-nested.js': `
    import ndarray from 'ndarray';
    const rows = [[1, 2, 3], [4, 5, 6]];
    const table = ndarray(rows«¦.flat()», [rows.length, rows[0].length]); // fails here
    console.log(table.get(1, 1));`,

  'spectrogram-frames.js': `
    import ndarray from 'ndarray';
    const [BINS, FRAMES] = [80, 100];
    const spectrogram = () => ndarray(new Float32Array(BINS * FRAMES).fill(1), [FRAMES, BINS]);
    const tail = (frames, start, end) => frames.lo(start, 0).hi(«end¦end - start», BINS); // fails here
    console.log(tail(spectrogram(), 60, 100).shape);`,

  'header-skipped.ts': `
    import ndarray from 'ndarray';
    const HEADER = 16;
    export function digits(count: number) {
      const file = new Uint8Array(«¦HEADER + »count * 28 * 28).fill(1);
      return ndarray(file, [count, 28, 28], [784, 28, 1], HEADER); // fails here
    }
    console.log(digits(2).get(1, 27, 27));`,
};
