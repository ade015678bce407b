export type Child = Node | string | false | undefined;
export declare function h<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className?: string, ...children: Child[]): HTMLElementTagNameMap[Tag];
export declare function fill(parent: ParentNode, ...children: Child[]): void;
/** Sets or removes an attribute, and leaves the page's mutation observers in peace if it is right already. */
export declare function setAttribute(element: Element, name: string, value: string | null | undefined): void;
/** Calls `draw` only for a value that differs from the last, so nothing flickers and focus stays where it is. */
export declare function whenChanged<Value>(draw: (value: Value) => void): (value: Value) => void;
export declare function icon(name: string): SVGElement;
/** Gives an element its label's colour. */
export declare function toned<Toned extends HTMLElement>(label: string, element: Toned): Toned;
export declare function chip({ label, text }: {
    label: string;
    text: Child;
}): HTMLElement;
