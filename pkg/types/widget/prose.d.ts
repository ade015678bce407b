export declare function proseOfText(value: string): string;
export declare function proseOfElement(editable: Element): string;
