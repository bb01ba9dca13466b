// Defines Larder's elements. Their editors and charts load when one nears the viewport.

import { CodeElement, LazyElement } from "./facade.js";

const panels = () => import("./panels.js");

class CellElement extends CodeElement {
  async createPanel() {
    return new (await panels()).CellPanel(this);
  }
}

class ExerciseElement extends CodeElement {
  async createPanel() {
    return new (await panels()).ExercisePanel(this);
  }
}

class CompareElement extends CodeElement {
  get sources() {
    return [0, 1].map((index) =>
      this.ownNodes.filter((node) => node instanceof Element).slice(index, index + 1),
    );
  }

  async createPanel() {
    return new (await panels()).ComparePanel(this);
  }
}

class FilesElement extends LazyElement {
  async createPanel() {
    return new (await import("./files-panel.js")).FilesPanel(this);
  }
}

const ELEMENTS = {
  cell: CellElement,
  exercise: ExerciseElement,
  compare: CompareElement,
  files: FilesElement,
};
for (const [name, element] of Object.entries(ELEMENTS)) {
  if (!customElements.get(`larder-${name}`)) customElements.define(`larder-${name}`, element);
}
