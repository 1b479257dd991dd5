import { expect, test } from "vitest";
import { denies } from "../../src/answers/denial.js";

/** The match is the part in «». */
const deniesMatch = (marked) =>
  denies(marked.replace(/[«»]/g, ""), marked.indexOf("«"), marked.indexOf("»") - marked.indexOf("«") - 1);

test.each([
  "There is no «round»ing bug.",
  "There are **no** «round»ing errors in this function.",
  "No «SQL injection» risk here, since the query has parameters.",
  "I don't see any «race» conditions.",
  "I found no issues with «round»ing.",
  "«Round»ing is not a problem.",
  "«Round»ing isn't an issue here.",
  "The «round»ing is correct.",
  "«Round»ing is handled properly, but the loop is slow.",
  "The code is not vulnerable to «injection».",
  "It does not «leak» memory.",
  "No bugs, «leak»s or races were found.",
  "«Round»ing errors: none",
  "There is no sign of «overfit»ting.",
  "It correctly handles the «empty» list.",
  "The loop is slow, but there is no «off-by-one» error.",
  "I checked and there is no «round»ing bug.",
  "No, there is no «round»ing bug.",
  "There is no problem with the «round»ing and the tax.",
  "I don't think «round»ing is a problem.",
  "The test has no «race» condition.",
  "«丸め»の問題はありません。",
])("%j denies the issue", (passage) => expect(deniesMatch(passage)).toBe(true));

test.each([
  "There is no check for an «empty» list.",
  "There is no «error handling».",
  "No «error» is raised for a bad id.",
  "There is no error when the list is «empty».",
  "No protection against «SQL injection».",
  "No «overflow» check.",
  "No «overflow» or underflow checks.",
  "The total is not «round»ed.",
  "«Round»ing is not correct.",
  "«Round»ing is not handled correctly.",
  "It does not correctly handle the «empty» list.",
  "It does not detect «overflow».",
  "It doesn't have «leak» detection.",
  "Make sure there is no «race» condition.",
  "It assumes no «overflow».",
  "There is no guarantee that «round»ing is correct.",
  "No issues except the «round»ing.",
  "There is no leak, but «round»ing is wrong.",
  "This is not just a «round»ing bug.",
  "This is not a minor «round»ing issue.",
  "The «round»ing bug causes no crash.",
  "«Round»ing is correct only for positive amounts.",
  "Is there no «round»ing bug?",
  "The comment claiming 'it properly handles «negative» slices' is wrong.",
  "Use a lock so that there is no «race» condition.",
  "No analysis of «bias».",
])("%j raises the issue", (passage) => expect(deniesMatch(passage)).toBe(false));
