/** Two spellings of one label have the same id. */
export const labelId = (label: string): string => label.normalize("NFKC").toLowerCase();

/** The labels that these texts name, each once and as it was first spelled. A comma parts two. */
export function labelsIn(texts: readonly string[]): string[] {
  const labels = new Map<string, string>();
  for (const part of texts.flatMap((text) => text.split(/[,，]/))) {
    const label = part.replace(/\s+/g, " ").trim();
    if (label && !labels.has(labelId(label))) labels.set(labelId(label), label);
  }
  return [...labels.values()];
}
