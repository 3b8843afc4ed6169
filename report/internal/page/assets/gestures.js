
// Gestures turn what a mouse, a wheel or fingers do on a pane into calls on the viewer.
class Gestures {
  grips = new Map(); // where each pointer that is down last was
  holdsDivider = false;
  travelled = 0;

  constructor(canvas, viewer) {
    Object.assign(this, { canvas, viewer });
    canvas.onpointerdown = (event) => this.down(event);
    canvas.onpointermove = (event) => this.move(event);
    canvas.onpointerup = (event) => this.up(event);
    canvas.onpointercancel = (event) => this.grips.delete(event.pointerId);
    canvas.ondblclick = (event) => this.doubleClick(event);
    canvas.onwheel = (event) => this.wheel(event);
  }

  place(event) {
    const box = this.canvas.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  down(event) {
    const { view, camera, divider } = this.viewer;
    const at = this.place(event);
    const reach = event.pointerType === "touch" ? 24 : 12;
    this.canvas.setPointerCapture(event.pointerId);
    this.grips.set(event.pointerId, at);
    const alone = this.grips.size === 1;
    this.holdsDivider = alone && view === "slider" && (!camera.zoomed || Math.abs(at.x - divider) < reach);
    this.travelled = alone ? 0 : Infinity;
    this.move(event);
  }

  move(event) {
    const at = this.place(event);
    const from = this.grips.get(event.pointerId);
    if (from) {
      this.grips.set(event.pointerId, at);
      this.drag(from, at);
    }
    this.viewer.pointAt(this.viewer.camera.toPicture(at));
  }

  drag(from, to) {
    const { camera } = this.viewer;
    const other = [...this.grips.values()].find((grip) => grip !== to);
    this.travelled += distance(from, to);
    if (other) {
      // The other finger has not moved, so a pinch is a zoom about it.
      camera.zoom(Math.max(distance(other, to), 1) / Math.max(distance(other, from), 1), other);
    } else if (this.holdsDivider) {
      $("split").value = (100 * to.x) / camera.pane.width;
    } else {
      camera.pan(from.x - to.x, from.y - to.y);
    }
  }

  up(event) {
    const tremor = 4;
    this.grips.delete(event.pointerId);
    if (this.viewer.view === "flicker" && this.travelled < tremor) this.viewer.flipByHand();
  }

  doubleClick(event) {
    if (this.viewer.view === "flicker") return; // it is two flips
    this.viewer.moveCamera((camera) => camera.zoom(4, this.place(event)));
  }

  wheel(event) {
    const canScroll = event.deltaY > 0 || $("case").scrollTop + scrollY > 0;
    if (canScroll && !this.viewer.camera.zoomed && !event.ctrlKey) return;
    event.preventDefault();
    const factor = 2 ** (-clamp(event.deltaY, -100, 100) / 200);
    this.viewer.moveCamera((camera) => camera.zoom(factor, this.place(event)));
  }
}

const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
