
// A Painter draws one frame of a pane. Its own units are the canvas's pixels.
class Painter {
  constructor(canvas, viewer) {
    Object.assign(this, { canvas, viewer, context: canvas.getContext("2d"), ratio: canvas.width / viewer.pane.width });
    const { scale, x, y } = viewer.eye;
    this.scale = scale * this.ratio;
    this.left = Math.round(canvas.width / 2 - x * this.scale);
    this.top = Math.round(canvas.height / 2 - y * this.scale);
    this.context.clearRect(0, 0, canvas.width, canvas.height);
  }

  place({ x, y, width, height }) {
    return [this.left + x * this.scale, this.top + y * this.scale, width * this.scale, height * this.scale];
  }

  layer(picture, stretch = 1) {
    const c = this.context, scale = this.scale * stretch;
    c.save();
    c.setTransform(scale, 0, 0, scale, this.left, this.top);
    c.imageSmoothingQuality = "high";
    picture.draw(c, scale >= 2 || scale === 1);
    c.restore();
  }

  under(style, { width, height }, stretch = 1) {
    this.context.fillStyle = style;
    this.context.fillRect(...this.place({ x: 0, y: 0, width: width * stretch, height: height * stretch }));
  }

  // Only our own rendering, which may have another size than the shot, is stretched to it.
  picture(picture, stretched) {
    const stretch = stretched ? Math.min(this.viewer.width / picture.width, this.viewer.height / picture.height) : 1;
    this.under(this.context.createPattern(checks, "repeat"), picture, stretch);
    this.layer(picture, stretch);
    if (stretch === 1 && this.viewer.eye.scale >= 60) this.values(picture);
  }

  heat(picture, map) {
    this.under("#000", picture);
    this.context.globalAlpha = 0.25;
    this.layer(picture);
    this.context.globalAlpha = 1;
    this.layer(map);
  }

  rightOf(divider, picture) {
    const c = this.context, x = Math.round(divider * this.ratio), area = [x, 0, this.canvas.width, this.canvas.height];
    c.save();
    c.beginPath();
    c.rect(...area);
    c.clip();
    c.clearRect(...area);
    this.picture(picture);
    c.restore();
    for (const [style, half] of [["#000", 2], ["#fff", 1]]) {
      c.fillStyle = style;
      c.fillRect(x - half * this.ratio, 0, 2 * half * this.ratio, this.canvas.height);
    }
  }

  // Writes each pixel's values in it.
  values(picture) {
    const c = this.context, line = 12 * this.ratio;
    const from = this.viewer.toPicture({ x: 0, y: 0 }), to = this.viewer.toPicture({ x: this.viewer.pane.width, y: this.viewer.pane.height });
    Object.assign(c, { font: `${line - this.ratio}px monospace`, textAlign: "center", textBaseline: "middle", fillStyle: "#fff", strokeStyle: "#000a", lineJoin: "round", lineWidth: 3 * this.ratio });
    for (let y = Math.floor(from.y); y < to.y; y++) {
      for (let x = Math.floor(from.x); x < to.x; x++) {
        const [across, down] = this.place({ x: x + 0.5, y: y + 0.5 });
        picture.at(x, y)?.forEach((value, channel) => {
          const text = [short(value, 5), across, down + (channel - 1.5) * line];
          c.strokeText(...text);
          c.fillText(...text);
        });
      }
    }
  }

  outlines({ failing, judgement, boxes }) {
    // An edge that two failing regions share is left out.
    const edges = new Set(), c = this.context;
    for (const { x, y, width, height } of failing) {
      for (const edge of [[x, y, width, 0], [x, y + height, width, 0], [x, y, 0, height], [x + width, y, 0, height]].map(String)) {
        if (!edges.delete(edge)) edges.add(edge);
      }
    }
    c.beginPath();
    for (const edge of edges) {
      const [x, y, width, height] = edge.split(",").map(Number), [left, top, across, down] = this.place({ x, y, width, height });
      c.moveTo(Math.round(left), Math.round(top));
      c.lineTo(Math.round(left + across), Math.round(top + down));
    }
    Object.assign(c, { strokeStyle: "#ff3b6b", lineWidth: 2 * Math.round(this.ratio), lineCap: "square" }).stroke();
    for (const area of judgement?.ignored ?? []) this.box(area, "#19b5d8", [5, 4]);
    for (const area of boxes) this.box(area, "#ffd23b");
  }

  box(area, strokeStyle, dashes = []) {
    const [x, y, width, height] = this.place(area).map(Math.round), c = Object.assign(this.context, { strokeStyle, lineWidth: 2 * Math.round(this.ratio), lineCap: "butt" });
    c.setLineDash(dashes.map((length) => length * this.ratio));
    c.strokeRect(x, y, width, height);
    c.setLineDash([]);
  }
}

// What shows through a transparent pixel.
const checks = new OffscreenCanvas(16, 16);
{
  const context = checks.getContext("2d");
  for (const [style, ...area] of [["#999", 0, 0, 16, 16], ["#666", 0, 0, 8, 8], ["#666", 8, 8, 8, 8]]) {
    context.fillStyle = style;
    context.fillRect(...area);
  }
}
