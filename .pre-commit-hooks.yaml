# Both hooks run the project's own install of eslint-plugin-tensor, next to the libraries whose types it reads.
- id: tensor-lint
  name: tensor-lint
  description: Checks the shapes, ranks and dtypes of tensors in the staged files.
  entry: npx --no-install tensor-lint
  language: system
  files: \.([cm]?[jt]s|[jt]sx)$
  # One process loads the types once; several would each load them.
  require_serial: true

- id: tensor-lint-project
  name: tensor-lint (whole project)
  description: Checks every file, since a change to a helper can break a caller that is not staged.
  entry: npx --no-install tensor-lint
  language: system
  files: \.([cm]?[jt]s|[jt]sx)$
  pass_filenames: false
