import { type Host, op } from '../analysis/index.js';
import { storeMaker } from './stores.js';

const signal = storeMaker({ setter: 'set', content: '#value', readers: ['asReadonly'] });
const inject = op((call, type) => call.instanceOf(type));

export const angular: Host = {
  title: 'Angular and Nest',
  modules: { '@angular/core': { signal, inject } },
  template: { page: 'angular' },
  injectors: ['Component', 'Directive', 'Injectable', 'Controller'],
};
