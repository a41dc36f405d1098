import type { Call, ReportOptions } from '../../../analysis/index.js';
import { formatDims } from './dims.js';
import { type Flow, LayerFault } from './graph.js';

function formatFlows(flows: readonly Flow[]): string {
  return flows.map(({ shape }) => (shape ? formatDims(shape) : '[...]')).join(' and ');
}

/** Runs layers, and words a fault with the layer that has it and what that layer gets. */
export function blamingLayer<T>(call: Call, run: () => T, advise?: (fault: LayerFault) => ReportOptions): T {
  return call.amend(run, (fault) => {
    if (!(fault instanceof LayerFault)) return {};
    const { layer, inputs, text } = fault;
    const subject = `the ${layer.title} (${call.place(layer.node)})`;
    return { text: `cannot give ${formatFlows(inputs)} to ${subject}: it ${text}`, operands: [], ...advise?.(fault) };
  });
}
