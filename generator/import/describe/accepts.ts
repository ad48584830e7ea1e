import type { LoadedSource } from '../../source/source.js';

const MARKS = ['keyPrefix', 'childRelationships', '__c"'];
const OUTLINE = /^sobjects:/m;
const OTHER_SPEC = /^\s*["']?(openapi|swagger)["']?\s*:|[{,]\s*"(openapi|swagger)"\s*:/m;

export function isDescribeFile({ bytes }: LoadedSource['files'][number]): boolean {
  // Windows PowerShell redirects a command's output as UTF-16.
  const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'utf8';
  if (!MARKS.some((mark) => bytes.includes(mark, 0, encoding))) return false;
  const text = bytes.toString(encoding);
  return (OUTLINE.test(text) || /"fields"\s*:\s*\[/.test(text)) && !OTHER_SPEC.test(text);
}

/** Whether a source holds sObject describe results or an outline of objects, or is a folder with some. */
export function isDescribe({ files, isPackage }: LoadedSource): boolean {
  return !isPackage && files.some(isDescribeFile);
}
