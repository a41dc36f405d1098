# Both hooks run the project's own install of eslint-plugin-tensor, next to the libraries whose types it reads.
- id: tensor-lint
  name: tensor-lint
  description: Checks the tensors in the staged files, and in those that import them or load a staged model.
  entry: npx --no-install tensor-lint --related
  language: system
  files: &inputs (?i)\.([cm]?[jt]s|[jt]sx|html?|vue|svelte|json|[ct]sv|txt|onnx|ort|tflite|safetensors)$
  # One process loads the types once; several would each load them.
  require_serial: true

- id: tensor-lint-project
  name: tensor-lint (whole project)
  description: Checks the tensors in every file.
  entry: npx --no-install tensor-lint
  language: system
  files: *inputs
  pass_filenames: false
