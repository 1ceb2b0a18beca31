import './lib/no-eval.js';
import './styles/base.css';
import './styles/shell.css';
import './styles/components.css';
import './styles/pages.css';
import { render } from 'preact';
import { ignoreStrayClicks } from './lib/stray-clicks.js';
import { App } from './shell/app.js';

ignoreStrayClicks();
render(<App />, document.getElementById('app') as HTMLElement);
