#!/bin/sh
# zabbix.sh DIR PORT: Zabbix's web front end with a few hosts, problems and people; every browser is signed in as Admin.
# The server's package is needed only for the database schema: no server or agent runs.
# needs: zabbix-frontend-php zabbix-server-mysql mariadb-server php-cli php-mysql curl
. "$(dirname "$0")/../apps/common"
: >.seeding
cat >holds <<'END'
#!/bin/sh
# holds QUERY...: every SQL query gives 1.
for query; do [ "$(mariadb --no-defaults -S "${0%/*}/db.sock" -u root -N -e "$query" zabbix)" = 1 ] || exit 1; done
END
chmod +x holds

start_mariadb
# One file for all tables, and no checks while loading, shorten the start.
sql -e 'set global innodb_file_per_table=0; create database zabbix character set utf8mb4 collate utf8mb4_bin'
{
	echo 'set foreign_key_checks=0;'
	for part in schema images data; do zcat "/usr/share/zabbix-server-mysql/$part.sql.gz"; done
} | sql zabbix
# The row in ha_node stands in for a server's heartbeat, without which a warning covers the foot of every page.
sql zabbix <<END
update config set session_key=md5('test only'), geomaps_tile_provider='', geomaps_tile_url='$URL/no-tiles', geomaps_max_zoom=1;
insert into sessions (sessionid, userid, lastaccess) values (md5('seed'), 1, unix_timestamp());
insert into ha_node (ha_nodeid, address, port, lastaccess, status) values ('standin', '127.0.0.1', $PORT, unix_timestamp() + 86400, 3);
END

cat >zabbix.conf.php <<'END'
<?php
$DB = ['TYPE' => 'MYSQL', 'SERVER' => 'localhost', 'PORT' => '0', 'DATABASE' => 'zabbix', 'USER' => 'root', 'PASSWORD' => '', 'DOUBLE_IEEE754' => true];
END
# Debian fixes the settings' path in this class; a copy that is loaded first points it at DIR.
sed "s|/etc/zabbix/zabbix.conf.php|$DIR/zabbix.conf.php|" /usr/share/zabbix/include/classes/core/CConfigFile.php >CConfigFile.php
cat >router.php <<'END'
<?php
if (!str_ends_with($_SERVER['SCRIPT_FILENAME'], '.php')) return false;
require __DIR__ . '/CConfigFile.php';
if (!isset($_COOKIE['zbx_session'])) (function () {
    $db = new mysqli('localhost', 'root', '', 'zabbix');
    $session = ['sessionid' => bin2hex(random_bytes(16))];
    $db->query("insert into sessions (sessionid, userid, lastaccess) values ('$session[sessionid]', 1, unix_timestamp())");
    // Zabbix remembers filters for each user, which would carry one task's view into the next.
    $db->query('delete from profiles');
    $session['sign'] = hash_hmac('sha256', json_encode($session), md5('test only'));
    $_COOKIE['zbx_session'] = base64_encode(json_encode($session));
})();
chdir(dirname($_SERVER['SCRIPT_FILENAME']));
require $_SERVER['SCRIPT_FILENAME'];
END
# Zabbix reports an error on every page unless the system has en_US; any UTF-8 locale serves under that name.
mkdir locale
ln -s /usr/lib/locale/C.utf8 locale/en_US
spawn env LOCPATH="$DIR/locale" PHP_CLI_SERVER_WORKERS=4 php -q -d mysqli.default_socket="$DIR/db.sock" -d date.timezone=UTC -d memory_limit=256M \
	-d post_max_size=16M -d max_execution_time=300 -d max_input_time=300 -S "127.0.0.1:$PORT" -t /usr/share/zabbix "$DIR/router.php"
retry curl -fs "$URL/robots.txt"

python3 - <<'END'
import hashlib, json, os, urllib.request

def call(method, **params):
    body = dict(jsonrpc='2.0', id=1, method=method, params=params, auth=hashlib.md5(b'seed').hexdigest())
    request = urllib.request.Request(os.environ['URL'] + '/api_jsonrpc.php', json.dumps(body).encode(), {'Content-Type': 'application/json'})
    reply = json.load(urllib.request.urlopen(request))
    assert 'result' in reply, reply
    return reply['result']

def create(kind, **params):
    [[made]] = call(kind + '.create', **params).values()
    return made

group = {name: create('hostgroup', name=name) for name in ('Web servers', 'Database servers', 'Database replicas', 'Mail servers', 'Staging')}
host = {}
for number, (name, where) in enumerate([
        ('web-01', 'Web servers'), ('web-02', 'Web servers'), ('web-03', 'Web servers'), ('db-01', 'Database servers'), ('db-02', 'Database replicas'),
        ('mail-01', 'Mail servers'), ('mail-02', 'Mail servers'), ('staging-old', 'Staging'), ('staging-new', 'Staging')], 11):
    host[name] = create('host', host=name, groups=[{'groupid': group[where]}],
                        interfaces=[dict(type=1, main=1, useip=1, ip=f'192.0.2.{number}', dns='', port='10050')])
for where, name, key, trigger in [
        ('db-01', 'Used space on /var', 'disk.var', 'Disk space is low on /var'), ('db-01', 'Used space on /home', 'disk.home', 'Disk space is low on /home'),
        ('db-01', 'Backup errors', 'backup.errors', 'Backup job failed'), ('db-01', 'Backup duration', 'backup.time', 'Backup job is slow'),
        ('db-02', 'Replication lag', 'replica.lag', 'Replica is behind'), ('mail-01', 'Queue length', 'queue.length', 'Mail queue is long'),
        ('mail-01', 'Queue age', 'queue.age', 'Mail is delayed'), ('mail-01', 'Rejected messages', 'mail.rejected', 'Too many rejections'),
        ('web-01', 'Response time', 'site.time', 'Site is slow'), ('web-01', 'Server errors', 'site.errors', 'Site returns errors'),
        ('web-01', 'Open connections', 'site.connections', 'Too many connections')]:
    create('item', hostid=host[where], name=name, key_=key, type=7, value_type=3, delay='1m')
    create('trigger', description=trigger, expression=f'last(/{where}/{key})>90', priority=2)
team = {name: create('usergroup', name=name) for name in ('Operators', 'On call', 'On call backup')}
for person in ('mlopez Maria Lopez', 'mlopes Mario Lopes', 'tbecker Tom Becker', 'tbeck Tim Beck', 'dferro Dana Ferro', 'jkim Jin Kim', 'jkim2 Jin Kim'):
    username, name, surname = person.split()
    create('user', username=username, name=name, surname=surname, passwd='only-for-a-trial-run', roleid=1, usrgrps=[{'usrgrpid': team['Operators']}])
for name in ('Rack move 2024', 'Rack move 2025', 'Database upgrade'):
    create('maintenance', name=name, active_since=1717200000, active_till=1717286400, groups=[{'groupid': group['Database servers']}],
           timeperiods=[dict(timeperiod_type=0, start_date=1717200000, period=3600)])
for name in ('Operations', 'Operations archive'):
    create('dashboard', name=name, pages=[{'widgets': [dict(type='problems', width=12, height=5)]}])
for name in ('Webshop', 'Webshop search', 'Email'):
    create('service', name=name, algorithm=2, sortorder=0)
END
# Problems are raised by the server alone, so the API has no call for them.
sql zabbix <<'END'
update triggers set value=1, lastchange=unix_timestamp() - 1800 where description in ('Backup job failed', 'Backup job is slow', 'Replica is behind', 'Mail is delayed');
insert into events (eventid, objectid, clock, value, name, severity) select triggerid, triggerid, lastchange, 1, description, priority from triggers where value=1;
insert into problem (eventid, objectid, clock, name, severity) select eventid, objectid, clock, name, severity from events;
END
rm .seeding
ready
