/** Whether a database's location is a file's path. A mistyped URL is not, or its password would end up in a file's name. */
export function isFile(location: string): boolean {
  return !/^:memory:$|^[a-z][a-z\d+]+:\/\/|^\W*(?:jdbc:)?postgres(?:ql)?:/i.test(location);
}
