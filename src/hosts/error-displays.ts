import type { Host } from '../analysis/index.js';

export const errorDisplays: Host = {
  title: 'Loggers, dialogs and status lines',
  throws: {
    displays: [
      ...['console', 'log', 'logger', 'warn', 'error', 'err', 'debug', 'print', 'stderr', 'report', 'sentry'],
      ...['alert', 'toast', 'notify', 'notification', 'snackbar', 'show', 'display', 'document'],
      ...['text', 'html', 'message', 'msg', 'status'],
      ...['response', 'res', 'reply'],
      ...['exit', 'reject', 'dispose', 'loading', 'busy', 'spinner', 'disabled'],
    ],
  },
};
