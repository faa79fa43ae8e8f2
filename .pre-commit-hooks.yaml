- id: derive-audit
  name: Audit the mathematics
  description: Refuses a commit in which a relation in display maths is refuted.
  entry: derive audit --allow-unchecked
  language: python
  files: (?i)\.(tex|md|markdown|ipynb)$
  require_serial: true
