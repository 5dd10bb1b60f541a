#!/bin/sh
# cacti.sh DIR PORT: Cacti with no poller and a few devices, all of them loopback; every request is signed in as admin.
# needs: cacti mariadb-server php-cli
set -eu
DIR=$(cd "$1" && pwd); PORT=$2
cd "$DIR"; export HOME="$DIR" PATH="$PATH:/usr/sbin"
trap 'kill ${database:-} ${web:-} 2>/dev/null || :; wait' EXIT
trap 'exit 143' HUP INT TERM
cat >holds <<'END'
#!/usr/bin/env python3
"""holds EXPRESSION...: each is true of TABLE[ID], whose fields are all text, and of setting[NAME]. With none, records the seed.

find(TABLE, FIELD=VALUE...) lists rows; same(TABLE, ID, FIELD...) says that a row is as seeded, but for those fields.
"""
import json, pathlib, subprocess, sys
from xml.etree import ElementTree

here = pathlib.Path(__file__).parent
tables = '''host sites colors graph_tree user_auth user_auth_realm user_auth_group user_auth_perms settings settings_user
    user_auth_group_realm graph_tree_items graph_templates_gprint host_template'''.split()
dump = subprocess.check_output(['mariadb-dump', '--no-defaults', '-S', here / 'db.sock', '-u', 'root', '--xml', '-t', '--skip-lock-tables', 'cacti', *tables])
rows = {t.get('name'): [{f.get('name'): f.text or '' for f in row} for row in t] for t in ElementTree.fromstring(dump).iter('table_data')}
now = {table: {int(row['id']): row for row in rows[table] if 'id' in row} for table in rows}
if not sys.argv[1:]:
    (here / 'seed.json').write_text(json.dumps(now))
seed = json.loads((here / 'seed.json').read_text())

def find(table, **fields):
    return [row for row in rows[table] if all(row[name] == str(value) for name, value in fields.items())]

def same(table, key, *but):
    but += ('last_updated', 'last_modified', 'reset_perms')  # Cacti's own bookkeeping.
    return all(now[table][key][field] == value for field, value in seed[table][str(key)].items() if field not in but)

names = now | {'find': find, 'same': same, 'setting': {row['name']: row['value'] for row in rows['settings']}}
sys.exit(not all(eval(test, names) for test in sys.argv[1:]))
END
chmod +x holds

sql() { mariadb --no-defaults -S "$DIR/db.sock" -u root "$@"; }
set -- --no-defaults --datadir="$DIR/db" --user="$(id -un)" --innodb-log-file-size=8M --innodb-flush-log-at-trx-commit=0 \
	--innodb-file-per-table=0 --character-set-server=utf8mb4 --collation-server=utf8mb4_unicode_ci --sql-mode=
mariadb-install-db "$@" --auth-root-authentication-method=normal --skip-test-db >/dev/null
mariadbd "$@" --socket="$DIR/db.sock" --skip-networking & database=$!

# Cacti reads its configuration from its own tree, so it runs from a copy, without the links to the system's state.
mkdir -p site/log site/rra site/cache/realtime sessions
for part in /usr/share/cacti/site/*; do
	case ${part##*/} in
	log | rra | cache) ;;
	include) mkdir site/include; find "$part" -mindepth 1 -maxdepth 1 ! -name config.php -exec cp -rLt site/include {} + ;;
	locales | docs | images | resource) ln -s "$part" site ;;
	*) cp -rL "$part" site ;;
	esac
done
cat >site/include/config.php <<END
<?php
\$database_hostname = '$DIR/db.sock';
\$database_username = 'root';
\$database_password = '';
\$database_persist = false;
\$url_path = '/';
\$path_csrf_secret = '$DIR/csrf-secret.php';
END
echo "<?php \$_SERVER['REMOTE_USER'] = 'admin';" >sign-in.php

until sql -e 'create database cacti' 2>/dev/null; do kill -0 $database; sleep 0.2; done
sql cacti </usr/share/doc/cacti/cacti.sql
sql cacti <<END
update version set cacti = '$(cat site/include/cacti_version)';
replace into settings values ('auth_method', 2), ('path_cactilog', '$DIR/site/log/cacti.log'), ('path_webroot', '$DIR/site'), ('install_complete', 1),
 ('poller_enabled', ''), ('snmp_version', 0), ('availability_method', 0), ('settings_how', 1), ('settings_sendmail_path', '/bin/false');
-- The stock sample names a LAN.
update automation_networks set subnet_range = '127.0.0.1/32', enabled = '';
update user_auth set realm = 2, must_change_password = '' where id = 1;
insert into user_auth (id, username, full_name) values (4, 'mlopez', 'Maria Lopez'), (5, 'mlopes', 'Mario Lopes'), (6, 'jkim', 'Jin Kim'), (7, 'jkim2', 'Jin Kim'),
 (8, 'intern2023', 'Summer Intern 2023'), (9, 'intern2024', 'Summer Intern 2024'), (10, 'tbecker', 'Tom Becker'), (11, 'tbeck', 'Tim Beck');
update user_auth set email_address = concat(username, '@example.test'), must_change_password = '', graph_settings = 'on', password = sha2(uuid(), 256) where id > 3;
insert into user_auth_realm select 7, id from user_auth where id > 3;
insert into user_auth_group (id, name, description, graph_settings) values (1, 'Operators', 'Day shift', 'on'), (2, 'Night Operators', 'Night shift', 'on');
insert into sites (id, name, city, country) values (3, 'Leeds Warehouse', 'Leeds', 'England'), (4, 'Leeds Office', 'Leeds', 'England'),
 (5, 'Lyon Depot', 'Lyon', 'France'), (6, 'Lund Depot', 'Lund', 'Sweden');
update sites set state = '', notes = '', zoom = 12;
insert into graph_tree (id, name, sequence) values (2, 'Branch Offices', 2), (3, 'Branch Routers', 3), (4, 'Seasonal Kiosks', 4), (5, 'Web Farm', 5);
insert into host_template (id, hash, name) values (1, md5('a'), 'Office Printer'), (2, md5('b'), 'Office Switch');
insert into host (id, description, disabled) values (1, 'print-server', ''), (2, 'print-spooler', ''), (3, 'backup-nas', ''), (4, 'backup-tape', ''),
 (5, 'lab-switch', 'on'), (6, 'lab-router', 'on'), (7, 'old-firewall', ''), (8, 'new-firewall', ''), (9, 'mail-relay', ''), (10, 'web-front-1', ''),
 (11, 'web-front-2', ''), (12, 'door-controller', '');
-- With neither SNMP nor an availability test, opening a device probes nothing.
update host set hostname = '127.0.0.1', snmp_version = 0, availability_method = 0, ping_method = 1, ping_port = 23, location = '', notes = '',
 external_id = '', snmp_community = 'public', snmp_username = '', snmp_password = '';
END
./holds
php -q -d auto_prepend_file="$DIR/sign-in.php" -d session.save_path="$DIR/sessions" -d opcache.enable_cli=1 \
	-d date.timezone=UTC -d memory_limit=512M -S "127.0.0.1:$PORT" -t site & web=$!
wait $web
