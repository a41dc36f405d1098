// Timers, listeners and messages, and the parts of the DOM that run none of the program's code.
import { type Host, op } from '../analysis/index.js';
import { scheduler } from './wrappers.js';

/** What follows the delay is passed to the callback. */
const timer = op((call) => (call.args.length > 3 ? call.giveUp('it passes arguments on') : scheduler.model(call)));

/** The other side gets a copy. */
const postMessage = op(() => undefined);
const canceller = op(() => undefined);

export const events: Host = {
  title: 'The event loop',
  methods: {
    setTimeout: timer,
    setInterval: timer,
    requestAnimationFrame: scheduler,
    requestVideoFrameCallback: scheduler,
    requestIdleCallback: scheduler,
    queueMicrotask: scheduler,
    addEventListener: scheduler,
    removeEventListener: canceller,
    clearTimeout: canceller,
    clearInterval: canceller,
    cancelAnimationFrame: canceller,
    postMessage,
  },
  coroutineRunners: ['co', 'redux-saga', 'mobx', 'mobx-state-tree', 'ember-concurrency'],
  inertMethods: [
    ...['getElementById', 'getElementsByClassName', 'getElementsByTagName', 'querySelector', 'querySelectorAll'],
    ...['createElement', 'createTextNode', 'getAttribute', 'getBoundingClientRect', 'preventDefault'],
    ...['getContext', 'drawImage', 'getImageData', 'putImageData', 'createImageData', 'toDataURL', 'measureText'],
    ...['clearRect', 'fillRect', 'strokeRect', 'fillText', 'beginPath', 'closePath', 'moveTo', 'lineTo', 'stroke'],
    ...['toFixed', 'toPrecision', 'getItem', 'setItem'],
  ],
};
