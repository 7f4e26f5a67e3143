/** Holds food. */
export class Jar {
    /** Close it. */
    seal(turns: number): void {}
}

/** Things that close a jar. */
export namespace lids {
    /** Find a lid. */
    export function spare(width: number): void {}
}
