#!/bin/sh
# moin.sh DIR PORT: MoinMoin 2 with a few pages and people; every request is signed in as admin.
# pip: moin==2.0.0b5
set -eu
DIR=$(cd "$1" && pwd); PORT=$2
bin=${XDG_CACHE_HOME:-$HOME/.cache}/errand-apps/moin/venv/bin
cd "$DIR"; export HOME="$DIR"
cat >holds <<'END'
#!/usr/bin/env python3
"""holds EXPRESSION...: each is true of page[NAME] and user[NAME], the latest revisions that are not in the trash."""
import json, pathlib, sys

def latest(backend):
    folder, items = pathlib.Path(__file__).with_name('wiki') / 'data' / backend, {}
    for path in sorted((folder / 'meta').iterdir(), key=lambda path: path.stat().st_mtime_ns):
        meta = json.loads(path.read_text())
        items[meta['itemid']] = meta | {'text': (folder / 'data' / meta['dataid']).read_text().strip()}
    return {meta['name'][0]: meta for meta in items.values() if meta['name'] and not meta.get('trash')}

sys.exit(not all(eval(test, {'page': latest('default'), 'user': latest('userprofiles')}) for test in sys.argv[1:]))
END
chmod +x holds
"$bin/moin" create-instance >/dev/null
sed -i "s/YOUR-SUPER-USER-NAME/admin/; s/YOUR-SUPER-EDITOR/admin/; s/^SECRET_KEY = .*/SECRET_KEY = 'a key for one test run'/" wikiconfig.py
cat >>wikiconfig.py <<'END'
from moin.auth import GivenAuth
Config.auth, Config.edit_locking_policy = [GivenAuth(user_name='admin')], None
END
"$bin/moin" index-create
cat >serve.py <<'END'
import io, sys
from moin.app import before_wiki, create_app
from moin.user import create_user

app = create_app()
with app.test_request_context():
    before_wiki()
    for name in ('admin', 'tbecker', 'mlopez'):
        create_user(name, None, f'{name}@example.test', validate=False)
    pages = [(name, f'All about {name.lower()}.', '') for name in 'Lunch Parking Printers Holidays OnCall Kitchen OldNotes Scratch'.split()]
    pages += [('Home', 'Welcome. See [[OnCall]] and [[Lunch]].', ''), ('FirstAid', 'The defibrillator is in the hall.', ''),
              ('Travel', 'Ask first.', 'first draft'), ('Travel', 'Take the train.', 'approved wording'), ('Travel', 'asdf', 'trying things')]
    for number, (name, text, comment) in enumerate(pages, 1):
        meta = dict(name=[name], namespace='', itemtype='default', contenttype='text/x.moin.wiki;charset=utf-8', comment=comment, tags=[], rev_number=number)
        app.storage[name].store_revision(meta, io.BytesIO(text.encode()))
app.run('127.0.0.1', int(sys.argv[1]), threaded=True)
END
exec "$bin/python" -W ignore serve.py "$PORT"
