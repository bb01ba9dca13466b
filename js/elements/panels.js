// The panels that hold code, as one chunk to load.

export { CellPanel } from "./cell-panel.js";
export { ComparePanel } from "./compare-panel.js";
export { ExercisePanel } from "./exercise-panel.js";
