/** Weigh in grams. */
export function grams(label: string): number { return 0; }
