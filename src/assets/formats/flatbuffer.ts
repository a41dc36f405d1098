import { ByteBuffer } from 'flatbuffers';
import { type Bytes, damaged, textOf } from '../bytes.js';
import { fieldCounter, LIMITS, requireAtMost } from '../limits.js';

/** The library's buffer, over a file that is not in memory. It also refuses offsets that lie outside. */
class SeekingBuffer extends ByteBuffer {
  readonly count = fieldCounter();

  constructor(readonly source: Bytes) {
    super(new Uint8Array());
  }

  private view(offset: number, length: number): DataView {
    const { buffer, byteOffset } = this.source.read(offset, length);
    return new DataView(buffer, byteOffset, length);
  }

  override readUint8(offset: number): number {
    return this.view(offset, 1).getUint8(0);
  }

  override readUint16(offset: number): number {
    return this.view(offset, 2).getUint16(0, true);
  }

  override readInt32(offset: number): number {
    return this.view(offset, 4).getInt32(0, true);
  }
}

/** A FlatBuffer table, whose fields are asked for by their slots in its schema. */
export class Table {
  private constructor(
    private readonly buffer: SeekingBuffer,
    private readonly position: number,
  ) {}

  static root(bytes: Bytes): Table {
    const buffer = new SeekingBuffer(bytes);
    return new Table(buffer, buffer.__indirect(0));
  }

  private field(slot: number): number | undefined {
    this.buffer.count();
    const offset = this.buffer.__offset(this.position, 4 + 2 * slot);
    return offset === 0 ? undefined : this.position + offset;
  }

  /** Where the items of the vector that `field` points to start, and how many there are. */
  private extent(field: number | undefined, itemSize: number): [number, number] {
    if (field === undefined) return [0, 0];
    const [start, length] = [this.buffer.__vector(field), this.buffer.__vector_len(field)];
    return length >= 0 && start + length * itemSize <= this.buffer.source.size ? [start, length] : damaged();
  }

  private items<T>(slot: number, read: (position: number) => T): T[] {
    const [start, length] = this.extent(this.field(slot), 4);
    this.buffer.count(length);
    return Array.from({ length }, (_, index) => read(start + 4 * index));
  }

  private stringAt(field: number | undefined): string {
    const [start, length] = this.extent(field, 1);
    requireAtMost(length, LIMITS.nameBytes, 'bytes in a name');
    this.buffer.count(length >> 6);
    return textOf(this.buffer.source.read(start, length));
  }

  byte(slot: number): number {
    const field = this.field(slot);
    return field === undefined ? 0 : this.buffer.readUint8(field);
  }

  int32(slot: number): number {
    const field = this.field(slot);
    return field === undefined ? 0 : this.buffer.readInt32(field);
  }

  int64(slot: number): number {
    const field = this.field(slot);
    return field === undefined ? 0 : Number(this.buffer.readInt64(field));
  }

  string(slot: number): string {
    return this.stringAt(this.field(slot));
  }

  table(slot: number): Table | undefined {
    const field = this.field(slot);
    return field === undefined ? undefined : new Table(this.buffer, this.buffer.__indirect(field));
  }

  int32s(slot: number): number[] {
    return this.items(slot, (position) => this.buffer.readInt32(position));
  }

  strings(slot: number): string[] {
    return this.items(slot, (position) => this.stringAt(position));
  }

  tables(slot: number): Table[] {
    return this.items(slot, (position) => new Table(this.buffer, this.buffer.__indirect(position)));
  }

  /** Fails unless a vector of bytes lies within the file. It reads none of them. */
  requireBytes(slot: number): void {
    this.extent(this.field(slot), 1);
  }
}
