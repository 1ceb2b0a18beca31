# shellcheck shell=bash

free_port() {
  node -e "const s = net.createServer().listen(0, '127.0.0.1', () => { console.log(String(s.address().port)); s.close(); })"
}
