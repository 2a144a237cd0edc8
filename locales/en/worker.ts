export const worker = {
  "worker.handInTooLarge": "A worker may hand in 1 GB of commits and LFS files at once, and this is more.",
} as const;
