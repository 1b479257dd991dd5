name: Usefulness of a review comment
bands:
  - { min: 0, max: 19, label: Useless, description: "Praise or complaint that names no problem." }
  - { min: 20, max: 39, label: Weak, description: "About style, naming or formatting, or a vague worry." }
  - { min: 40, max: 59, label: Fair, description: "Points to a real risk without saying what goes wrong." }
  - { min: 60, max: 79, label: Good, description: "Names a real bug and its cause." }
  - { min: 80, max: 100, label: Excellent, description: "Names a real bug, and gives a failing example or a fix." }
