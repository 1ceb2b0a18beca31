import type { ComponentChildren } from 'preact';
import { useEffect } from 'preact/hooks';

export function Heading({ title, children }: { title: string; children?: ComponentChildren }) {
  useTitle(title);
  return (
    <header class="heading">
      <h1 dir="auto">{title}</h1>
      {children && <p>{children}</p>}
    </header>
  );
}

export function useTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Sediment`;
  }, [title]);
}
