#!/bin/sh
# trac.sh DIR PORT: Trac with a few tickets, milestones and wiki pages; every request is signed in as admin.
# needs: sqlite3
# pip: Trac==1.6 setuptools==80.9.0
set -eu
DIR=$(cd "$1" && pwd); PORT=$2
python=${XDG_CACHE_HOME:-$HOME/.cache}/errand-apps/trac/venv/bin/python
cd "$DIR"; export HOME="$DIR"
cat >holds <<'END'
#!/bin/sh
# holds QUERY...: every SQL query gives 1.
cd "${0%/*}"
for query; do [ "$(sqlite3 -readonly -cmd '.timeout 3000' env/db/trac.db "$query")" = 1 ] || exit 1; done
END
chmod +x holds
cat >serve.py <<'END'
import os, sys
from socketserver import ThreadingMixIn
from wsgiref.simple_server import WSGIServer, make_server
from trac.admin.console import TracAdmin
from trac.env import Environment
from trac.perm import PermissionSystem
from trac.ticket.model import Ticket
from trac.web.main import dispatch_request
from trac.wiki.model import WikiPage

path = os.path.abspath('env')
TracAdmin(path).onecmd('initenv Storefront sqlite:db/trac.db')
env = Environment(path)
env.config.set('header_logo', 'src', '')
env.config.save()
PermissionSystem(env).grant_permission('admin', 'TRAC_ADMIN')
with env.db_transaction as db:
    for table in ('component', 'milestone', 'version'):
        db(f'delete from {table}')
    for name in ('Billing', 'Catalogue', 'Legacy', 'Legacy API', 'Operations'):
        db("insert into component values (%s, 'dferro', '')", (name,))
    for name in ('Winter', 'Winter hotfix', 'Spring', 'Summer'):
        db("insert into milestone values (%s, 0, 0, '')", (name,))
    for name in ('1.0', '1.1', '2.0-beta', '2.0-beta2'):
        db("insert into version values (%s, 1700000000000000, '')", (name,))
for summary, component in [
        ('Tooltip flickers on hover', 'Catalogue'), ('Tooltip is cut off on phones', 'Catalogue'),
        ('Refunds are rounded down', 'Billing'), ('Backup job skips large files', 'Operations'),
        ('Sort products by rating', 'Catalogue'), ('Backup job runs twice on Sundays', 'Operations'),
        ('Receipts show the wrong currency', 'Billing'), ('Renew the staging certificate', 'Operations')]:
    ticket = Ticket(env)
    ticket.populate(dict(summary=summary, component=component, status='new', type='defect', priority='major',
                         reporter='tbecker', owner='dferro', milestone='Spring', description='Reported by a customer.'))
    ticket.insert()
for name, text in [('OnCall', 'Petr is on call this week.'), ('OldNotes', 'Notes from the first meeting.')]:
    page = WikiPage(env, name)
    page.text = text
    page.save('dferro', '')

def as_admin(environ, start_response):
    environ.update({'trac.env_path': path, 'REMOTE_USER': 'admin'})
    return dispatch_request(environ, start_response)

class Server(ThreadingMixIn, WSGIServer):
    request_queue_size = 64

make_server('127.0.0.1', int(sys.argv[1]), as_admin, Server).serve_forever()
END
exec "$python" -W ignore serve.py "$PORT"
