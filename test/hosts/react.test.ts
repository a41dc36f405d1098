import { it } from 'vitest';
import { expectJs } from '../analysis/support.js';

const HEAD = `import React, { createContext, useCallback, useContext, useEffect, useMemo, useRef, useState } from 'react';
const build = (width = 4) => tf.sequential({ layers: [tf.layers.dense({ units: 3, inputShape: [width] })] });`;

const expectJsx = (code: string, files = {}) => expectJs(`${HEAD}${code}`, { fileName: 'main.jsx', files });

it.for([
  ['a setter', 'const [m, set] = useState(null); useEffect(() => { set(build()); }, []);', 'm'],
  ['a setter given to then', 'const [m, set] = useState(); useEffect(() => { load().then(set); }, []);', 'm'],
  ['a lazy initialiser', 'const [m] = useState(() => build());', 'm'],
  ['an object in state', 'const [s, set] = React.useState({}); useEffect(() => set({ net: build() }), []);', 's.net'],
  [
    'a ref',
    'const r = useRef(null); useEffect(() => { r.current = build(); return () => r.current.dispose(); });',
    'r.current',
  ],
  ['a memo', 'const m = useMemo(() => build(), []);', 'm'],
  [
    'a callback',
    'const [m, set] = useState(); const init = useCallback(() => set(build()), []); useEffect(init);',
    'm',
  ],
  ['a custom hook', 'const { model } = useModel();', 'model'],
  ['a context', 'const { model } = useContext(Shared);', 'model'],
])('follows a model through %s', ([, hooks, model]) => {
  expectJsx(`
    const load = async () => build();
    function useModel() {
      const [model, setModel] = useState(null);
      useEffect(() => { (async () => setModel(await load()))(); }, []);
      return { model };
    }
    const Shared = createContext(null);
    export const Provider = ({ children }) => <Shared.Provider value={useModel()}>{children}</Shared.Provider>;
    export function App() {
      ${hooks}
      const fits = () => {
        return ${model}.predict(tf.zeros([1, 4])); // shape: [1, 3]
      };
      function fails() {
        if (!${model}) return;
        ${model}.predict(tf.zeros([1, 5])); // error: shape
      }
      return <button onClick={fits} onBlur={fails} />;
    }`);
});

it('follows a model through props', () => {
  expectJsx(`
    function Panel({ model }) {
      const run = () => {
        model.predict(tf.zeros([1, 5])); // error: shape
      };
      return <button onClick={run} />;
    }
    export function App() {
      const [model, setModel] = useState(null);
      useEffect(() => setModel(build()), []);
      return <Panel model={model} />;
    }`);
});

it("follows a model through a class's state", () => {
  expectJsx(`
    export class App extends React.Component {
      state = { model: null, busy: false };
      async componentDidMount() { await tf.ready(); this.setState({ model: build() }); }
      run = () => {
        this.setState({ busy: true });
        this.state.model.predict(tf.zeros([1, 5])); // error: shape
      };
      render() { return <button onClick={this.run} />; }
    }`);
});

it.for([
  ['a second setter call', 'const other = () => set(build(5));', '<a onClick={other} />'],
  ['a child that gets the setter', '', '<Picker onPick={set} />'],
  ['a child of another package', '', '<Foreign onPick={set} />'],
  ['an updater', 'const other = () => set((last) => (last ? build(5) : last));', '<a onClick={other} />'],
])('is quiet when %s may give another model', ([, more, element]) => {
  expectJsx(`
    import { Foreign } from 'foreign';
    const Picker = ({ onPick }) => <a onClick={() => onPick(build(5))} />;
    export function App() {
      const [model, set] = useState(() => build()); ${more}
      const run = () => model.predict(tf.zeros([1, 5]));
      return <p onClick={run}>${element}</p>;
    }`);
});

it('does not take a first state for the only one', () => {
  expectJsx(`
    export function App() {
      const [rows, setRows] = useState([]);
      const frames = useRef([]);
      const count = useRef(1);
      const add = (row) => { setRows([...rows, row]); frames.current.push(0); count.current++; };
      const run = () => [tf.tensor(rows).reshape([2, 2]), tf.tensor1d(frames.current).reshape([3]), tf.zeros([count.current]).reshape([5])];
      return <p onClick={run} onBlur={add} />;
    }`);
});
