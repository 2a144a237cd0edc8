/** `git merge-tree --write-tree` came with it. */
export const OLDEST_GIT = "2.38";
