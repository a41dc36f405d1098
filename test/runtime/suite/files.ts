/** The bytes of a file in fixtures/weights. In a browser, the test's server has them. */
export async function readWeights(name) {
  const file = `weights/${name}.safetensors`;
  if (!globalThis.process) return (await fetch(`/${file}`)).arrayBuffer();
  return process.getBuiltinModule('fs').readFileSync(new URL(`../../../fixtures/${file}`, import.meta.url));
}
