import type { Location, Log, ReportingDescriptor, Result } from 'sarif';
import plugin from '../../index.js';
import type { Io } from '../io.js';
import { isError, type Message, type Report } from '../lint/report.js';
import { version } from '../package-info.js';
import { repositoryPath } from './repository-path.js';

/** Code scanning refuses a result with no rule, so a file that does not parse gets one. */
const SYNTAX_ERROR = describe(
  'syntax-error',
  'The file must parse',
  'Correct the syntax, or leave the file out with --ignore.',
);

/** Code scanning requires all three texts. */
function describe(id: string, description: string, help: string): ReportingDescriptor {
  return {
    id,
    shortDescription: { text: description },
    fullDescription: { text: `${description}.` },
    help: { text: help },
  };
}

export function sarif({ files, notices }: Report, io: Io): string {
  const rules = Object.entries(plugin.rules).map(([name, { meta }]) => {
    const description = meta?.docs?.description ?? name;
    const help =
      `${description}. docs/rules/${name}.md in eslint-plugin-tensor's repository has examples and repairs. ` +
      `To allow one case, put "// eslint-disable-next-line tensor/${name}" above it.`;
    return describe(`tensor/${name}`, description, help);
  });
  const toolExecutionNotifications = notices.map((text) => ({ level: 'note' as const, message: { text } }));
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'tensor-lint', semanticVersion: version, rules: [...rules, SYNTAX_ERROR] } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        columnKind: 'utf16CodeUnits',
        results: files.flatMap(({ filePath, messages }) => messages.map((message) => resultOf(message, filePath, io))),
      },
    ],
  };
  return `${JSON.stringify(log, undefined, 2)}\n`;
}

function locationOf(
  place: Pick<Message, 'line' | 'column' | 'endLine' | 'endColumn'>,
  filePath: string,
  io: Io,
): Location {
  const { line, column, endLine, endColumn } = place;
  const uri = repositoryPath(filePath, io).split('/').map(encodeURIComponent).join('/');
  const region = { startLine: line, startColumn: column, endLine, endColumn };
  return { physicalLocation: { artifactLocation: { uri }, region } };
}

function resultOf(message: Message, filePath: string, io: Io): Result {
  return {
    ruleId: message.ruleId ?? SYNTAX_ERROR.id,
    level: isError(message) ? 'error' : 'warning',
    message: { text: message.message },
    locations: [locationOf(message, filePath, io)],
    relatedLocations: message.relatedLocations?.map((place, id) => ({
      id,
      ...locationOf(place, place.filePath, io),
      message: { text: place.message },
    })),
  };
}
