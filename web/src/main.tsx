import './lib/no-eval.js';
import './styles/base.css';
import './styles/shell.css';
import './styles/parts.css';
import './styles/pages.css';
import { render } from 'preact';
import { App } from './shell/app.js';

render(<App />, document.getElementById('app') as HTMLElement);
