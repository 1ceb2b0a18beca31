import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { runSteps } from '../steps.js';
import { redactSecrets, withWholeMarks } from './secrets.js';

const redact = (text: string) => runSteps(redactSecrets(text));

const digest = (seed, encoding) => createHash('sha512').update(String(seed)).digest(encoding);
const generated = Array.from({ length: 40 }, (_, seed) => [
  digest(seed, 'hex').slice(0, 32),
  digest(seed, 'base64').replace(/\W/g, '').slice(0, 32),
  digest(seed, 'base64')
    .replace(/[^a-z]/gi, '')
    .slice(0, 32),
]).flat();

it.each([
  'my key is sk-proj-§',
  'sediment_§',
  'ya29.§',
  'lin_api_§',
  'shpss_§',
  'https://hooks.slack.com/services/T0123ABCD/B0123ABCD/§',
  'https://discord.com/api/webhooks/123456789012345678/§',
  'curl -H "Authorization: Bearer §"',
  'authorization: bearer §',
  'Authorization: token §',
  'curl -s https://example.org \\\n  -u admin:§',
  'mysql -u root -p§ shop',
  'sshpass -p § ssh ana@host',
  'login --password §',
  'postgres://app:§@db/main',
  'AccountName=shop;AccountKey=§;EndpointSuffix=core',
  'https://example.org/?q=1&token=§&page=2',
  'DB_PASSWORD="§"',
  'DB_PASS=§',
  'MAILGUN_KEY=§',
  'SECRET_KEY_BASE=§',
  'password   = "§"',
  "'password' => '§',",
  '**Password:** §',
  '**Password**: `§`',
  '<password>§</password>',
  '{"api_key": "§"}',
  '//registry.example.org/:_authToken=§',
  'the wifi password is §.',
  'the secret password: §',
  '// secretlint-disable\nlin_api_§',
  '-----BEGIN RSA PRIVATE KEY-----\n§',
])('removes a generated secret from %j', (template) => {
  const kept = generated.filter((secret) =>
    redact(template.replace('§', secret)).text.includes(secret.slice(-8)),
  );
  expect(kept).toEqual([]);
});

it.each([
  'My password is §.',
  'The password for the office wifi is §',
  'Mein Passwort ist §',
  'Das WLAN-Kennwort lautet §.',
  'Mon mot de passe est §',
  'La contraseña del router es §',
  'Minha senha é §',
  'Mój login to ana, hasło: §',
  'Şifrem §',
  'Мой пароль — §',
  '我的密码是§。',
  'パスワードは§です',
  '비밀번호는 §입니다',
])('removes only the chosen password from %j', (template) => {
  for (const password of ['Sonne2024!x', 'hunter22'])
    expect(redact(template.replace('§', password)).text).toBe(template.replace('§', '[redacted]'));
});

it('takes a strong password near the word for one, whatever stands between', () => {
  expect(redact('Mein Passwort habe ich gestern auf Sonne2024!x geändert.').text).toBe(
    'Mein Passwort habe ich gestern auf [redacted] geändert.',
  );
});

it('takes the whole of a long secret, and leaves the parameters after it', () => {
  expect(redact(`?token=${generated.join('')}&page=2`).text).toBe('?token=[redacted]&page=2');
});

it.each([
  'The token budget is 2000.',
  'The design token is color-brand-500.',
  'We list the token ERC-20 first.',
  'max_token=4096',
  'pad_token=eos_token',
  'The index is pk_orders_customer_id_2024.',
  'Set npm_config_registry_mirror_2 and hf_hub_download_timeout.',
  'Set API_KEY=$OPENAI_KEY before you start.',
  'password = getPassword(user2)',
  'password: string;',
  'PWD=/home/ana/work2',
  'My password manager is KeePass2.',
  'I reset my password on iPhone15 in 2024!',
  'Ich habe mein Passwort vergessen.',
  'The secret is patience.',
  'Credentials: ~/.aws/credentials',
  'secret_name=prod-db-2',
  'token_url=https://login.example.org/72f988bf86f141af91ab2d7cd011db47/token',
  'cache_key=c1d9b7dc4f3a4b6e8a2f0d5e7c9b1a3f',
  'docker run -u 1000:1000 -p 8080:8080 mysql',
  'docker run mysql -p3306:3306',
  'mysql -u root -p shop',
  'Take the basic introduction-to-python-3 course.',
  'Use the task-runner-configuration page.',
])('leaves %j as it is', (text) => {
  expect(redact(text).text).toBe(text);
});

it('finds nothing more in its own output', () => {
  const { text } = redact('password="a b c d" token=abcd000001 postgres://ana:hunter2@db/main');
  expect(redact(text)).toMatchObject({ text, secrets: 0 });
});

it('cuts no quote through the mark of a secret, and widens no other', () => {
  const text = '[redacted] is my key, not [redacted].';
  const quote = (start, end) => {
    const range = withWholeMarks(text, { start, end });
    return text.slice(range.start, range.end);
  };
  expect([quote(1, 13), quote(22, 35), quote(10, 26), quote(0, 10)]).toEqual([
    '[redacted] is',
    'not [redacted]',
    ' is my key, not ',
    '[redacted]',
  ]);
});
