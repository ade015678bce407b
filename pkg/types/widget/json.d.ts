/** A setting that is given either in place or as the URL of a JSON file. */
export declare function readJson(name: string, source: object | string | URL): Promise<object>;
