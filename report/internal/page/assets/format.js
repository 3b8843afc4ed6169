
// Numbers as text.

const short = (x, digits = 3) => String(Number(x.toPrecision(digits)));
const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const dimensions = ({ width, height }) => `${width} × ${height}`;

// The fewest digits that name a code or a float32.
function shortest(x) {
  const texts = [5, 6, 7, 8, 9].map((digits) => short(x, digits));
  return texts.find((text) => Object.is(Math.fround(text), Math.fround(x))) ?? String(x);
}

// The most digits that fit in so many characters.
function within(length, x) {
  const texts = [5, 4, 3, 2].flatMap((digits) => [short(x, digits), x.toExponential(digits - 1)]);
  return texts.find((text) => text.length <= length) ?? texts.at(-1);
}

function times(margin) {
  const decimals = margin < 10 ? 2 : margin < 100 ? 1 : 0;
  return margin.toFixed(decimals) + "×";
}
