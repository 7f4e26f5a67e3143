/** Weigh in ounces. */
export function ounces(label: string): number { return 0; }
