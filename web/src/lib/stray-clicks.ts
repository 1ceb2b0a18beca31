/** Ignores the second click of a double click if a different control has moved under the pointer. */
export function ignoreStrayClicks(): void {
  let first: Element | null = null;
  addEventListener(
    'click',
    (event) => {
      const control = (event.target as Element).closest('button, a, label');
      if (event.detail <= 1) first = control;
      else if (control && control !== first) {
        event.preventDefault();
        event.stopPropagation();
      }
    },
    { capture: true },
  );
}
