name: Clarity of a commit message
bands:
  - { min: 0, max: 3, label: Unclear, description: "Does not say what changed." }
  - { min: 4, max: 7, label: Adequate, description: "Says what changed." }
  - { min: 8, max: 10, label: Clear, description: "Says what changed and why." }
