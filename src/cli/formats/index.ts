import type { Io } from '../io.js';
import type { Report } from '../lint/report.js';
import type { FormatName } from '../options.js';
import { github } from './github.js';
import { json } from './json.js';
import { sarif } from './sarif.js';
import { stylish } from './stylish.js';

interface Format {
  render(report: Report, io: Io): string;
  /** Nothing else may go to the standard output. */
  readonly isDocument?: boolean;
  /** Its own output puts the notices before a reader's eyes. */
  readonly showsNotices?: boolean;
}

export const formats: Readonly<Record<FormatName, Format>> = {
  stylish: { render: stylish },
  json: { render: json, isDocument: true },
  github: { render: github, showsNotices: true },
  sarif: { render: sarif, isDocument: true },
};
