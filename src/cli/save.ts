import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import writeFileAtomic from 'write-file-atomic';

/** Why a file was left as it is, as a clause. */
export class NotSaved extends Error {}

function failure(error: unknown): NotSaved {
  if (error instanceof NotSaved) return error;
  const [cause] = (error as Error).message.split(',');
  return new NotSaved(`it could not be written (${cause})`);
}

/** A file's text with its byte order mark, if writing it back would give the same bytes. */
export function readForEditing(file: string): string {
  try {
    const bytes = fs.readFileSync(file);
    if (!isUtf8(bytes)) throw new NotSaved('it is not UTF-8, and saving would garble it');
    return bytes.toString();
  } catch (error) {
    throw failure(error);
  }
}

/** Writes all of `text` or nothing, and keeps the file's mode and any link to it. Given `before`, only if it still holds that. */
export function save(file: string, text: string, before?: string): void {
  try {
    // Renaming over a file would ignore that it is read-only.
    if (fs.existsSync(file)) fs.accessSync(file, fs.constants.W_OK);
    // The library takes a short write, as on a full disk, for a whole one. So it is given nothing to write.
    writeFileAtomic.sync(file, '', {
      tmpfileCreated(temporary) {
        fs.writeFileSync(temporary, text, { flush: true });
        if (before !== undefined && readForEditing(file) !== before) throw new NotSaved('it changed during the run');
      },
      fsync: false,
    });
  } catch (error) {
    throw failure(error);
  }
}
