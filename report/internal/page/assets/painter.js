
const inks = { failing: "#ff3b6b", ignored: "#19b5d8", change: "#ffd23b", pointer: "#fff" };
const scaleForValues = 60; // from which a pixel has room for its values

// A Painter draws one frame of a pane. Its own units are the canvas's pixels.
class Painter {
  constructor(canvas, camera) {
    Object.assign(this, { canvas, camera });
    this.context = canvas.getContext("2d");
    this.ratio = canvas.width / camera.pane.width;
    this.lineWidth = 2 * Math.max(Math.round(this.ratio), 1);
    this.scale = camera.scale * this.ratio;
    this.left = Math.round(canvas.width / 2 - camera.x * this.scale);
    this.top = Math.round(canvas.height / 2 - camera.y * this.scale);
    this.context.clearRect(0, 0, canvas.width, canvas.height);
  }

  place({ x, y, width = 0, height = 0 }) {
    return [this.left + x * this.scale, this.top + y * this.scale, width * this.scale, height * this.scale];
  }

  layer(picture, stretch = 1) {
    const c = this.context;
    const scale = this.scale * stretch;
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
    const whole = this.camera.picture;
    const stretch = stretched ? Math.min(whole.width / picture.width, whole.height / picture.height) : 1;
    this.under(this.context.createPattern(checks, "repeat"), picture, stretch);
    this.layer(picture, stretch);
    if (stretch === 1 && this.camera.scale >= scaleForValues) this.values(picture);
  }

  // What only one of two unequal pictures has is left chequered.
  heat(picture, map) {
    const c = this.context;
    this.under(c.createPattern(checks, "repeat"), this.camera.picture);
    c.save();
    this.clipTo(this.place({ x: 0, y: 0, width: map.width, height: map.height }));
    this.under("#000", map);
    c.globalAlpha = 0.25;
    this.layer(picture);
    c.restore();
    this.layer(map);
  }

  clipTo(area) {
    this.context.beginPath();
    this.context.rect(...area);
    this.context.clip();
  }

  rightOf(divider, picture) {
    const c = this.context;
    const x = Math.round(divider * this.ratio);
    const area = [x, 0, this.canvas.width, this.canvas.height];
    c.save();
    this.clipTo(area);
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
    const c = this.context;
    const line = 12 * this.ratio;
    const from = this.camera.toPicture({ x: 0, y: 0 });
    const to = this.camera.toPicture({ x: this.camera.pane.width, y: this.camera.pane.height });
    Object.assign(c, { font: `${line - this.ratio}px monospace`, textAlign: "center", textBaseline: "middle" });
    Object.assign(c, { fillStyle: "#fff", strokeStyle: "#000a", lineJoin: "round", lineWidth: 3 * this.ratio });
    const length = Math.floor(this.scale / c.measureText("0").width) - 1; // which leaves a space between pixels
    for (let y = Math.floor(from.y); y < to.y; y++) {
      for (let x = Math.floor(from.x); x < to.x; x++) {
        const [across, down] = this.place({ x: x + 0.5, y: y + 0.5 });
        picture.at(x, y)?.forEach((value, channel) => {
          const text = [within(length, value), across, down + (channel - 1.5) * line];
          c.strokeText(...text);
          c.fillText(...text);
        });
      }
    }
  }

  outlines({ failing, judgement, boxes }) {
    const edges = unsharedEdges(failing);
    this.border(edges);
    this.flags(new Set(edges.map(({ region }) => region)));
    for (const area of judgement?.ignored ?? []) this.box(area, inks.ignored, [5, 4]);
    for (const area of boxes) this.box(area, inks.change);
  }

  // At the picture's rim the line moves inwards, or the pane would cut it off.
  border(edges) {
    const c = this.context;
    const { width, height } = this.camera.picture;
    const inset = this.lineWidth / 2 / this.scale;
    const corner = (x, y) => {
      const inside = { x: clamp(x, inset, width - inset), y: clamp(y, inset, height - inset) };
      return this.place(inside).slice(0, 2).map(Math.round);
    };
    c.beginPath();
    for (const { ends: [x0, y0, x1, y1] } of edges) {
      c.moveTo(...corner(x0, y0));
      c.lineTo(...corner(x1, y1));
    }
    Object.assign(c, { strokeStyle: inks.failing, lineWidth: this.lineWidth, lineCap: "square" });
    c.stroke();
  }

  // Fills a corner of each region along a border, to say which side fails. A tint would falsify the colours.
  flags(regions) {
    const c = this.context;
    c.beginPath();
    for (const region of regions) {
      const [x, y, width] = this.place(region).map(Math.round);
      const side = clamp(width / 4, 3 * this.ratio, 9 * this.ratio);
      c.moveTo(x, y);
      c.lineTo(x + side, y);
      c.lineTo(x, y + side);
    }
    c.fillStyle = inks.failing;
    c.fill();
  }

  box(area, strokeStyle, dashes = []) {
    const c = Object.assign(this.context, { strokeStyle, lineWidth: this.lineWidth, lineCap: "butt" });
    c.setLineDash(dashes.map((length) => length * this.ratio));
    c.strokeRect(...this.place(area).map(Math.round));
    c.setLineDash([]);
  }
}

// The edges that go round some regions together.
function unsharedEdges(regions) {
  const edges = new Map();
  for (const region of regions) {
    const { x, y, width, height } = region;
    const right = x + width;
    const bottom = y + height;
    for (const ends of [[x, y, right, y], [x, bottom, right, bottom], [x, y, x, bottom], [right, y, right, bottom]]) {
      const key = String(ends);
      if (edges.has(key)) edges.delete(key);
      else edges.set(key, { ends, region });
    }
  }
  return [...edges.values()];
}

// What shows through a transparent pixel.
const checks = new OffscreenCanvas(16, 16);
for (const [fillStyle, ...area] of [["#999", 0, 0, 16, 16], ["#666", 0, 0, 8, 8], ["#666", 8, 8, 8, 8]]) {
  Object.assign(checks.getContext("2d"), { fillStyle }).fillRect(...area);
}
