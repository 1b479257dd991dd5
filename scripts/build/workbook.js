// SheetJS's package is 8 MB, of which reading a workbook needs one small file.
import { copyFileSync, mkdirSync } from "node:fs";

export function copyWorkbookReader() {
  mkdirSync("dist", { recursive: true });
  copyFileSync("node_modules/@e965/xlsx/dist/xlsx.mini.min.js", "dist/sheetjs.cjs");
  copyFileSync("node_modules/@e965/xlsx/LICENSE", "dist/sheetjs.license.txt");
}
