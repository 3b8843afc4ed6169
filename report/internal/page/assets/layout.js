
// How the panes share the stage. Lengths are CSS pixels, and the first two are also in page.css.
const paneGap = 6;
const captionHeight = 20;
const leastPaneHeight = 120;
const belowStage = 100; // for the readout, the legend and the keys
const leastStageShare = 0.45; // of the window's height

// What is left of the window for the stage, when the case is scrolled to its top.
function stageRoom() {
  const top = $("stage").getBoundingClientRect().top + $("case").scrollTop + scrollY;
  const scrollsAsOne = getComputedStyle($("case")).overflowY === "visible"; // on a phone
  const left = innerHeight - (scrollsAsOne ? 0 : top) - belowStage;
  return { width: $("stage").clientWidth, height: Math.max(left, leastStageShare * innerHeight) };
}

// Chooses as many columns as show the pictures largest.
function bestLayout(count, picture, room) {
  const layouts = Array.from({ length: count }, (_, i) => {
    const columns = i + 1;
    const rows = Math.ceil(count / columns);
    const width = (room.width + paneGap) / columns - paneGap;
    const height = (room.height + paneGap) / rows - paneGap - captionHeight;
    return { columns, width, height, scale: Math.min(width / picture.width, height / picture.height) };
  });
  const { columns, width, height, scale } = layouts.reduce((a, b) => (b.scale > a.scale ? b : a));
  const paneHeight = Math.max(scale * picture.height, Math.min(height, leastPaneHeight));
  return {
    columns,
    pane: { width: Math.floor(width), height: Math.round(paneHeight) },
    scale: scale < 1 ? scale : Math.floor(scale), // so that pixels stay square
  };
}
