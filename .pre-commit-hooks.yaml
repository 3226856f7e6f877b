- id: manifest-check
  name: Check the tool manifest
  description: Runs Manifest Studio's design check on each changed manifest.
  entry: manifest-studio check
  language: python
  files: (^|/)tool_manifest\.(json|ya?ml)$
