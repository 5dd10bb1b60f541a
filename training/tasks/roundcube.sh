#!/bin/sh
# roundcube.sh DIR PORT: Roundcube on a private Dovecot; every visitor is signed in as alex@example.test.
# needs: roundcube-core roundcube-sqlite3 dovecot-imapd php-cli
set -eu
DIR=$(cd "$1" && pwd); PORT=$2
cd "$DIR"; export HOME="$DIR" DIR PORT
cat >holds <<'END'
#!/usr/bin/env python3
"""holds EXPRESSION...: each is true of the mail on disk, the database (sql) and the saved preferences (pref)."""
import email, email.policy, pathlib, re, sqlite3, sys, types

here = pathlib.Path(__file__).parent
root, mail = here / 'imap/mail', []
folders = {'INBOX': root} | {path.name[1:]: path for path in root.glob('.*') if path.is_dir()}
for folder, path in folders.items():
    for file in [*path.glob('cur/*'), *path.glob('new/*')]:
        message = email.message_from_bytes(file.read_bytes(), policy=email.policy.default)
        mail.append(types.SimpleNamespace(folder=folder, flags=file.name.partition(':2,')[2], head=message,
                                          subject=message['subject'] or '', text=message.get_body(('plain', 'html')).get_content()))
subscribed = {line.replace('\t', '.') for line in (root / 'subscriptions').read_text().splitlines()[2:]}
sent = (here / 'outbox').read_text()
db = sqlite3.connect(f'file:{here}/db.sqlite3?mode=ro', uri=True)

def sql(query):
    return [row[0] if len(row) == 1 else row for row in db.execute(query)]

def pref(name):
    found = re.search(rf'"{name}";(?:s:\d+:"(.*?)"|[ib]:(\d+));', sql('select preferences from users')[0] or '')
    return found and (found[1] or found[2])

def where(subject):
    return [m.folder for m in mail if m.subject == subject]

def flags(subject):
    return ''.join(m.flags for m in mail if m.subject == subject)

sys.exit(not all(eval(test) for test in sys.argv[1:]))
END
chmod +x holds

python3 - <<'END'
import email.message, email.utils, os, pathlib, time

root = pathlib.Path('imap/mail')
folders = ['Drafts', 'Sent', 'Junk', 'Trash', 'Newsletters', 'Old clients', 'Projects', 'Receipts', 'Receipts 2023', 'Travel', 'Travel claims']
for folder in ['', *folders]:
    for part in ('cur', 'new', 'tmp'):
        (root / (folder and '.' + folder) / part).mkdir(parents=True)
(root / 'subscriptions').write_text('V\t2\n\n' + ''.join(name + '\n' for name in folders))
rows = '''|Nora Lindqvist|Quarterly budget review|S|The figures are ready. Can we go through them this week?
|Nora Lindgren|Quarterly budget draft|S|A first draft, with last year's rent.
|Brightside Print|Invoice 2014 from Brightside Print|S|Business cards, 84 euros.
|Brightside Print|Invoice 2041 from Brightside Print|S|Posters, 212 euros.
|Wei Chen|Server maintenance window|S|The file server is down on Saturday morning.
|Wei Chen|Server room access|S|The door has a new badge reader.
|Ines Duarte|Team lunch on Friday|S|Who is coming, and what will you bring?
|Ines Duarte|Team photos|S|The pictures from the summer party are on the wall.
|City Parking|Parking permit renewal|S|Your permit ends next month.
|Kofi Mensah|Fire drill schedule|S|We meet in the yard at ten.
|Kofi Mensah|New chairs have arrived||Twelve chairs are waiting in the hall.
Newsletters|Office Weekly|Ten tips for tidy desks||Start with the cables.
Newsletters|Office Weekly|Plants that like the shade||Ferns do well indoors.
Projects|Nora Lindqvist|Warehouse lease signed|S|We get the keys in May.
Projects|Nora Lindqvist|Warehouse floor plan|S|The shelves go along the north wall.
Receipts|Corner Bakery|Your order of pastries|S|Thirty pastries, 45 euros.
Travel|Northern Rail|Your ticket to Leeds|S|Coach B, seat 14.'''
for number, row in enumerate(rows.splitlines()):
    folder, sender, subject, flags, text = row.split('|')
    message, moment = email.message.EmailMessage(), int(time.time()) - (30 - number) * 86400
    message['From'] = f"{sender} <{sender.lower().replace(' ', '.')}@example.test>"
    message['To'], message['Subject'] = 'Alex Morgan <alex@example.test>', subject
    message['Date'], message['Message-ID'] = email.utils.formatdate(moment), f'<{number}@example.test>'
    message.set_content(text)
    file = root / (folder and '.' + folder) / 'cur' / f'{moment}.{number}.seed:2,{flags}'
    file.write_bytes(bytes(message))
    os.utime(file, (moment, moment))
END

# Dovecot will not keep mail as root.
owner=$(id -un) as_owner=
if [ "$owner" = root ]; then
	owner=nobody as_owner="setpriv --reuid nobody --regid nogroup --clear-groups"
	chmod go+x "$DIR"; chown -R nobody:nogroup imap
fi
# IMAP and SMTP take PORT on other loopback addresses, so the application needs no second port.
cat >imap/dovecot.conf <<END
base_dir = $DIR/imap/run
state_dir = $DIR/imap/state
log_path = $DIR/imap/log
protocols = imap
listen = 127.0.0.2
ssl = no
disable_plaintext_auth = no
default_login_user = $owner
default_internal_user = $owner
default_internal_group = $(id -gn "$owner")
first_valid_uid = 1
mail_location = maildir:$DIR/imap/mail
mail_fsync = never
mail_max_userip_connections = 100
passdb {
  driver = static
  args = password=test-only
}
userdb {
  driver = static
  args = uid=$(id -u "$owner") gid=$(id -g "$owner") home=$DIR/imap
}
service anvil {
  chroot =
}
service imap-login {
  chroot =
  inet_listener imap {
    port = $PORT
  }
}
END
cat >smtp.py <<'END'
import os, socketserver

class Sink(socketserver.StreamRequestHandler):
    """Accepts any message and keeps it in the file outbox."""
    def handle(self):
        self.wfile.write(b'220 ready\r\n')
        for line in self.rfile:
            verb = line[:4].upper()
            if verb == b'DATA':
                self.wfile.write(b'354 go on\r\n')
                with open('outbox', 'ab') as outbox:
                    while (line := self.rfile.readline()) not in (b'.\r\n', b''):
                        outbox.write(line)
            self.wfile.write(b'221 bye\r\n' if verb == b'QUIT' else b'250 ok\r\n')

socketserver.ThreadingTCPServer.allow_reuse_address = True
socketserver.ThreadingTCPServer(('127.0.0.3', int(os.environ['PORT'])), Sink).serve_forever()
END
: >outbox

mkdir -p www/config www/plugins/sign_in www/temp www/logs
ln -s /usr/share/roundcube/program /usr/share/roundcube/skins www/
ln -s /usr/share/roundcube/plugins/jqueryui /usr/share/roundcube/plugins/filesystem_attachments www/plugins/
ln -s /etc/roundcube/defaults.inc.php /etc/roundcube/mimetypes.php www/config/
cat >www/config/config.inc.php <<END
<?php
\$config = ['db_dsnw' => 'sqlite:///$DIR/db.sqlite3', 'imap_host' => '127.0.0.2:$PORT', 'smtp_host' => '127.0.0.3:$PORT',
    'smtp_user' => '', 'smtp_pass' => '', 'des_key' => 'a key for one test run..', 'language' => 'en_US',
    'enable_spellcheck' => false, 'plugins' => ['sign_in']];
END
cat >www/index.php <<'END'
<?php
define('INSTALL_PATH', __DIR__ . '/');
require '/usr/share/roundcube/index.php';
END
cat >www/plugins/sign_in/sign_in.php <<'END'
<?php
class sign_in extends rcube_plugin
{
    public function init()
    {
        $this->add_hook('startup', fn ($args) => empty($_SESSION['user_id']) ? ['task' => 'login', 'action' => 'login'] : $args);
        $this->add_hook('authenticate', fn () => ['user' => 'alex@example.test', 'pass' => 'test-only', 'valid' => true, 'cookiecheck' => false]);
        $this->add_hook('login_after', fn ($args) => $_GET + $args);
    }
}
END
python3 - <<'END'
import sqlite3

db = sqlite3.connect('db.sqlite3')
db.executescript('pragma synchronous=off; pragma journal_mode=wal;' + open('/usr/share/roundcube/SQL/sqlite.initial.sql').read() + '''
insert into users (user_id, username, mail_host, created, language) values (1, 'alex@example.test', '127.0.0.2', datetime(), 'en_US');
insert into identities (user_id, changed, standard, name, email) values (1, datetime(), 1, 'Alex Morgan', 'alex@example.test'),
 (1, datetime(), 0, 'Front Desk', 'desk@example.test');
insert into responses (user_id, changed, name, data) values (1, datetime(), 'Opening hours', 'We are open from nine to five.'),
 (1, datetime(), 'Thanks', 'Thank you, that has reached me.');
insert into contactgroups (user_id, changed, name) values (1, datetime(), 'Book club'), (1, datetime(), 'Colleagues');''')
for row in ['Nora Lindqvist nora.lindqvist', 'Nora Lindgren nora.lindgren', 'Omar Haddad omar', 'Omar Haddad o.haddad', 'Wei Chen wei.chen',
            'Wen Cheng wen.cheng', 'Ines Duarte ines.duarte', 'Kofi Mensah kofi', 'Victor Stale victor']:
    first, last, box = row.split()
    card = f'BEGIN:VCARD\r\nVERSION:3.0\r\nN:{last};{first};;;\r\nFN:{first} {last}\r\nEMAIL;TYPE=INTERNET;TYPE=WORK:{box}@example.test\r\nEND:VCARD'
    db.execute('insert into contacts (user_id, changed, name, email, firstname, surname, vcard, words) values (1, datetime(), ?, ?, ?, ?, ?, ?)',
               (f'{first} {last}', f'{box}@example.test', first, last, card, f' {row}@example.test'.lower()))
db.execute('insert into contactgroupmembers values (2, 1, datetime())')
db.commit()
db.close()
END

$as_owner /usr/sbin/dovecot -F -c "$DIR/imap/dovecot.conf" & imap=$!
python3 smtp.py &
until [ -S imap/run/login/imap ]; do kill -0 $imap; sleep 0.1; done
PHP_CLI_SERVER_WORKERS=4 exec php -q -d opcache.enable_cli=1 -S "127.0.0.1:$PORT" -t www
