// What runs a function of the program from the event loop, and whether it does so again.
import type { Host, Trigger } from '../analysis/index.js';

const TIMER = { isSure: true, schedules: true };

function each(
  names: string,
  occasion: string,
  repeats: Trigger['repeats'],
  traits?: Partial<Trigger>,
): Record<string, Trigger> {
  return Object.fromEntries(names.split(' ').map((name) => [name, { occasion, repeats, ...traits }]));
}

export const triggers: Host = {
  title: 'Timers, listeners, effects and servers',
  triggers: {
    calls: {
      ...each('requestAnimationFrame requestVideoFrameCallback', 'frame', 'never', TIMER),
      ...each('setAnimationLoop useFrame useAnimationFrame', 'frame', 'always', TIMER),
      ...each('setTimeout setImmediate requestIdleCallback', 'tick', 'never', TIMER),
      ...each('setInterval useInterval', 'tick', 'always', TIMER),
      ...each('addEventListener addListener on', 'event', 'by-event', { schedules: true }),
      ...each('click change mouseup mousemove keyup subscribe onResults', 'event', 'always'),
      ...each('once ready onMounted onBeforeMount onMount', 'event', 'never'),
      ...each('useEffect useLayoutEffect', 'run of the effect', 'by-dependencies'),
      ...each('watch watchEffect $effect onUpdated afterUpdate', 'update', 'always'),
      ...each('createServer', 'request', 'always', { isSure: true }),
      ...each('get post put patch', 'request', 'always', { isSure: true, isRoute: true }),
      ...each('forEachAsync mapAsync', 'element', 'always'),
    },
    members: {
      ...each('onEpochBegin onEpochEnd', 'epoch', 'always'),
      ...each('onBatchBegin onBatchEnd', 'batch', 'always'),
      ...each('onFrame', 'frame', 'always'),
      ...each('componentDidUpdate ngOnChanges', 'update', 'always'),
      ...each('componentDidMount mounted created ngOnInit ngAfterViewInit connectedCallback', 'event', 'never'),
      ...each('GET POST PUT PATCH', 'request', 'always'),
    },
    singleEvents: [
      ...['load', 'loadend', 'loadeddata', 'loadedmetadata', 'canplay', 'canplaythrough', 'domcontentloaded', 'ready'],
      ...[
        'readystatechange',
        'deviceready',
        'open',
        'listening',
        'install',
        'activate',
        'success',
        'init',
        'usermedia',
      ],
      ...['end', 'finish', 'close', 'exit', 'error', 'unload', 'beforeunload', 'sigint', 'sigterm'],
    ],
  },
};
