import { count, shortened } from '../../lib/format.js';
import { link } from '../../lib/route.js';
import type { Memory, ResultOf } from '../../lib/types.js';
import { useWidth } from '../../lib/use-width.js';
import { ENTITY_TYPES } from './entity-types.js';
import { labelled, layOut, type Spoke, spokesOf } from './graph-layout.js';

export function Graph({ entity, mentions }: { entity: ResultOf<'entity'>; mentions: Memory[] }) {
  const [frame, width] = useWidth();
  const narrow = width < 560;
  const all = spokesOf(entity).map((spoke) => labelled(spoke, entity.name, mentions));
  const shown = all.slice(0, narrow ? 8 : 16);
  const height = shown.length > 4 ? 400 : shown.length > 2 ? 300 : 220;
  const spokes = layOut(shown, Math.min(width / 2 - (narrow ? 44 : 80), 320), height / 2 - 36);
  const types = new Set([entity, ...shown].map(({ type }) => ENTITY_TYPES[type]));
  const nameLength = narrow ? 13 : 22;
  return (
    <figure class="chart graph">
      <div ref={frame}>
        {width > 0 && (
          <svg
            width={width}
            height={height}
            viewBox={`${-width / 2} ${-height / 2} ${width} ${height}`}
            aria-label={`What ${entity.name} is tied to`}
          >
            {spokes.map((spoke) => (
              <Edge key={spoke.id} spoke={spoke} centre={entity.name} />
            ))}
            {spokes.map(({ id, name, type, x, y }) => (
              <a key={id} href={link('entities', id)} aria-label={name}>
                <circle class="dot" cx={x} cy={y} r={8} data-series={ENTITY_TYPES[type].series} />
                <text class="name" x={x} y={y + (y < 0 ? -15 : 25)}>
                  {shortened(name, nameLength)}
                </text>
              </a>
            ))}
            <circle class="dot" r={15} data-series={ENTITY_TYPES[entity.type].series} />
            <text class="name centre" y={34}>
              {shortened(entity.name, nameLength)}
            </text>
          </svg>
        )}
      </div>
      <figcaption>
        <p>
          {all.length > shown.length && `The closest ${shown.length} of ${all.length}. `}A line opens its
          memory. Dashed ones are only mentioned together.
        </p>
        <ul class="legend">
          {[...types].map(({ label, series }) => (
            <li key={label} data-series={series}>
              {label}
            </li>
          ))}
        </ul>
      </figcaption>
    </figure>
  );
}

function Edge({ spoke: { name, relation, memoryIds, x, y }, centre }: { spoke: Spoke; centre: string }) {
  const leftward = x < 0;
  const degrees = (Math.atan2(y, x) * 180) / Math.PI + (leftward ? 180 : 0);
  const href =
    memoryIds.length === 1
      ? link('memories', memoryIds[0])
      : link('memories', undefined, { entity: name, q: centre });
  const [from, to] = relation?.outward === false ? [name, centre] : [centre, name];
  const description = `${from} ${relation?.label ?? 'and'} ${to}: ${count(memoryIds.length, 'memory', 'memories')}`;
  return (
    <a href={href} aria-label={description}>
      <title>{description}</title>
      <line class="hit-area" x2={x} y2={y} />
      <line class={relation ? 'edge' : 'edge loose'} x2={x} y2={y} />
      {relation && (
        <text transform={`translate(${x * 0.58} ${y * 0.58}) rotate(${degrees})`} dy={-6}>
          {relation.outward === leftward ? `← ${relation.label}` : `${relation.label} →`}
        </text>
      )}
    </a>
  );
}
