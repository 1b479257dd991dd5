const NUMERAL = /^([+-]?)(\d*)(?:\.(\d+))?(?:e([+-]?\d{1,9}))?$/i;

/**
 * One spelling for each decimal number, or null for text that is not one. It works on the digits, because two
 * integers past 2^53 can be the same double.
 */
export function canonicalNumeral(text: string): string | null {
  const [, sign, whole = "", fraction = "", exponent = "0"] = NUMERAL.exec(text) ?? [];
  if (whole + fraction === "") return null;
  const padded = (whole + fraction).replace(/^0+/, "");
  const digits = padded.replace(/(?<!0)0+$/, "");
  if (digits === "") return "0";
  const point = padded.length - fraction.length + Number(exponent);
  return (sign === "-" ? "-" : "") + placePoint(digits, point);
}

function placePoint(digits: string, point: number): string {
  if (Math.abs(point) > 40) return `0.${digits}e${point}`;
  if (point <= 0) return `0.${"0".repeat(-point)}${digits}`;
  return point >= digits.length ? digits.padEnd(point, "0") : `${digits.slice(0, point)}.${digits.slice(point)}`;
}
