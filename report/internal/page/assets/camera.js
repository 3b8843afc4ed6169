
const maxScale = 128;

// A Camera says which part of a picture the panes show: a scale, and the point that is in the middle of each.
class Camera {
  constructor(picture, pane, fittedScale) {
    Object.assign(this, { picture, pane, fittedScale });
    this.fit();
  }

  get zoomed() {
    return this.scale > this.fittedScale;
  }

  fit() {
    this.scale = this.fittedScale;
    this.x = this.picture.width / 2;
    this.y = this.picture.height / 2;
  }

  look(scale, x, y) {
    if (scale <= this.fittedScale) return this.fit();
    this.scale = scale;
    this.x = clamp(x, 0, this.picture.width);
    this.y = clamp(y, 0, this.picture.height);
  }

  // The point of the picture that is at a point of a pane.
  toPicture(at) {
    return {
      x: this.x + (at.x - this.pane.width / 2) / this.scale,
      y: this.y + (at.y - this.pane.height / 2) / this.scale,
    };
  }

  // What is at the given point of a pane stays there.
  zoom(factor, about) {
    const scale = Math.min(this.scale * factor, maxScale);
    const still = about ? this.toPicture(about) : this;
    const shrink = this.scale / scale;
    this.look(scale, still.x + (this.x - still.x) * shrink, still.y + (this.y - still.y) * shrink);
  }

  // Goes to the next power of two, up (1) or down (-1).
  stepZoom(direction) {
    const rounding = 1e-6;
    const power = direction * (Math.floor(direction * Math.log2(this.scale) + rounding) + 1);
    this.zoom(2 ** power / this.scale);
  }

  pan(across, down) {
    this.look(this.scale, this.x + across / this.scale, this.y + down / this.scale);
  }

  frame({ x, y, width, height }) {
    const share = 0.7; // of a pane, to leave some surroundings
    this.look(share * Math.min(this.pane.width / width, this.pane.height / height), x + width / 2, y + height / 2);
  }

  // Pans as little as brings a pixel into sight.
  follow({ x, y }) {
    const reach = (side) => Math.max(side / 2 / this.scale - 1, 0);
    const across = reach(this.pane.width);
    const down = reach(this.pane.height);
    this.look(this.scale, clamp(this.x, x - across, x + across), clamp(this.y, y - down, y + down));
  }
}
